import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { grammar } from './console.ts'

/** Pest, and `php artisan test`, which prints in the same way. */
export const pest: Tool = { name: grammar.harness, traits: {}, console: patternConsole(grammar) }
