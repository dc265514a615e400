import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { grammar } from './console.ts'

/** Ant's junit and junitlauncher tasks. */
export const ant: Tool = { name: 'ant', traits: {}, console: tool => patternConsole(tool, grammar) }
