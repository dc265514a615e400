import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { grammar } from './console.ts'

/** Ant's junit and junitlauncher tasks. */
export const ant: Tool = { name: grammar.harness, traits: {}, console: patternConsole(grammar) }
