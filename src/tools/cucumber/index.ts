import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { grammar } from './console.ts'

/** Cucumber for Ruby and for JavaScript. */
export const cucumber: Tool = { name: grammar.harness, traits: {}, console: patternConsole(grammar) }
