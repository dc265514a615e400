import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { commands } from './commands.ts'
import { grammar } from './console.ts'
import { junit } from './report-names.ts'

/** `meson test`. */
export const meson: Tool = {
  name: 'meson',
  traits: {
    announcesCount: true,
    runsPrograms: true,
    isolatesTests: true,
    exitsWithFailureCount: true,
    keepGoing: 'drop `--maxfail`'
  },
  console: tool => patternConsole(tool, grammar),
  junit,
  commands
}
