import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { commands } from './commands.ts'
import { grammar } from './console.ts'
import { junit } from './report-names.ts'

/** Any program that prints the Test Anything Protocol, such as bats, tape and `node --test`. */
export const tap: Tool = {
  name: 'tap',
  traits: { announcesCount: true },
  console: tool => patternConsole(tool, grammar),
  junit,
  commands
}
