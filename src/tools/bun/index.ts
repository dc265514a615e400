import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { grammar } from './console.ts'

/** `bun test`. */
export const bun: Tool = { name: 'bun', traits: {}, console: tool => patternConsole(tool, grammar) }
