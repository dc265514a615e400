import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { commands } from './commands.ts'
import { grammar } from './console.ts'
import { junit } from './report-names.ts'
import { workers } from './launch.ts'
import { stressing } from './stress.ts'

/** Vitest. */
export const vitest: Tool = {
  name: 'vitest',
  traits: { keepGoing: 'remove `--bail`' },
  console: tool => patternConsole(tool, grammar),
  junit,
  commands,
  workers,
  stressing
}
