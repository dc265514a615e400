import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { grammar } from './console.ts'

/** Cucumber for Ruby and for JavaScript. */
export const cucumber: Tool = {
  name: 'cucumber',
  traits: { stopOption: /--fail-fast\b/, keepGoing: 'remove `--fail-fast`' },
  console: tool => patternConsole(tool, grammar)
}
