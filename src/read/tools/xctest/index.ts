import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { grammar } from './console.ts'

/** XCTest, from `swift test` or xcodebuild. */
export const xctest: Tool = { name: 'xctest', traits: {}, console: tool => patternConsole(tool, grammar) }
