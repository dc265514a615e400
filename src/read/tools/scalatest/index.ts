import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { grammar } from './console.ts'

/** ScalaTest under sbt. */
export const scalatest: Tool = { name: 'scalatest', traits: {}, console: tool => patternConsole(tool, grammar) }
