import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { grammar } from './console.ts'

/** Jasmine's own command. */
export const jasmine: Tool = {
  name: 'jasmine',
  traits: { stopOption: /--fail-fast\b/, keepGoing: 'remove `--fail-fast`' },
  console: tool => patternConsole(tool, grammar)
}
