import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { grammar } from './console.ts'

/** `dart test` and `flutter test`. */
export const dart: Tool = { name: grammar.harness, traits: {}, console: patternConsole(grammar) }
