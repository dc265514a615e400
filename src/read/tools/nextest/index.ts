import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { commands } from './commands.ts'
import { grammar } from './console.ts'
import { junit } from './report-names.ts'

/** cargo-nextest. */
export const nextest: Tool = {
  name: 'nextest',
  traits: { announcesCount: true, isolatesTests: true, keepGoing: 'add `--no-fail-fast`' },
  console: tool => patternConsole(tool, grammar),
  junit,
  commands
}
