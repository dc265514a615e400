import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { grammar } from './console.ts'

/** Karma, which `ng test` runs too. */
export const karma: Tool = { name: 'karma', traits: {}, console: tool => patternConsole(tool, grammar) }
