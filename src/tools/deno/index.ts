import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { grammar } from './console.ts'

/** `deno test`. */
export const deno: Tool = { name: grammar.harness, traits: {}, console: patternConsole(grammar) }
