import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { grammar } from './console.ts'

/** PHPUnit. */
export const phpunit: Tool = { name: grammar.harness, traits: {}, console: patternConsole(grammar) }
