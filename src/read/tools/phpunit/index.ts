import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { commands } from './commands.ts'
import { grammar } from './console.ts'
import { junit } from './report-names.ts'

/** PHPUnit. */
export const phpunit: Tool = {
  name: 'phpunit',
  traits: { stopOption: /--stop-on-/, keepGoing: 'remove `--stop-on-failure`' },
  console: tool => patternConsole(tool, grammar),
  junit,
  commands
}
