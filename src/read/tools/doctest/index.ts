import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { commands } from './commands.ts'
import { grammar } from './console.ts'
import { junit } from './report-names.ts'

/** The C++ framework doctest. */
export const doctest: Tool = {
  name: 'doctest',
  traits: { keepGoing: 'drop `--abort-after`' },
  console: tool => patternConsole(tool, grammar),
  junit,
  commands
}
