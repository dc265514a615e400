import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { commands } from './commands.ts'
import { grammar } from './console.ts'
import { junit } from './report-names.ts'

/** Playwright Test. */
export const playwright: Tool = {
  name: 'playwright',
  traits: { announcesCount: true, keepGoing: 'remove `-x` or `--max-failures`' },
  console: tool => patternConsole(tool, grammar),
  junit,
  commands
}
