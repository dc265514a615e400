import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { commands } from './commands.ts'
import { grammar } from './console.ts'

/** Boost.Test. */
export const boostTest: Tool = {
  name: 'boost-test',
  traits: { announcesCount: true },
  console: tool => patternConsole(tool, grammar),
  commands
}
