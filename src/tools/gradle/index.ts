import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { grammar } from './console.ts'

/** Gradle's test tasks. */
export const gradle: Tool = { name: grammar.harness, traits: {}, console: patternConsole(grammar) }
