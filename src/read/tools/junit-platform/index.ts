import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { grammar } from './console.ts'

/** The console launcher of JUnit 5. */
export const junitPlatform: Tool = {
  name: 'junit-platform',
  traits: {},
  console: tool => patternConsole(tool, grammar)
}
