import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { grammar } from './console.ts'

/** The C++ framework doctest. */
export const doctest: Tool = { name: grammar.harness, traits: {}, console: patternConsole(grammar) }
