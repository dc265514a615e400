import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { grammar } from './console.ts'

/** `bun test`. */
export const bun: Tool = {
  name: 'bun',
  traits: { keepGoing: 'remove `--bail`' },
  console: tool => patternConsole(tool, grammar)
}
