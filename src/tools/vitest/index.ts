import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { grammar } from './console.ts'

/** Vitest. */
export const vitest: Tool = { name: grammar.harness, traits: {}, console: patternConsole(grammar) }
