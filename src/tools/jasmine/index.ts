import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { grammar } from './console.ts'

/** Jasmine's own command. */
export const jasmine: Tool = { name: grammar.harness, traits: {}, console: patternConsole(grammar) }
