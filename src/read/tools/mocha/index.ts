import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { commands } from './commands.ts'
import { grammar } from './console.ts'
import { junit } from './report-names.ts'

/** Mocha, and the tools that use its reporters, such as Cypress. */
export const mocha: Tool = {
  name: 'mocha',
  traits: {
    exitsWithFailureCount: true,
    stopOption: /(?:^| )--bail\b(?!=false)|mocha.* -b\b/,
    stopsByConfig: true,
    keepGoing: 'remove `--bail`'
  },
  console: tool => patternConsole(tool, grammar),
  junit,
  commands
}
