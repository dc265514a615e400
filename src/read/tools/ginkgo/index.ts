import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { grammar } from './console.ts'

/** Ginkgo, versions 1 and 2. */
export const ginkgo: Tool = {
  name: 'ginkgo',
  traits: { stopOption: /-fail-?[fF]ast\b/, keepGoing: 'add `--keep-going`, and drop `--fail-fast`' },
  console: tool => patternConsole(tool, grammar)
}
