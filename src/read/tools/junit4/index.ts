import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { grammar } from './console.ts'

/** JUnit 4's text runner. */
export const junit4: Tool = { name: 'junit4', traits: {}, console: tool => patternConsole(tool, grammar) }
