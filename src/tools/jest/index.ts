import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { grammar } from './console.ts'

/** Jest. */
export const jest: Tool = { name: grammar.harness, traits: {}, console: patternConsole(grammar) }
