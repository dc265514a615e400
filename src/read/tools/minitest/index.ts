import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { commands } from './commands.ts'
import { grammar } from './console.ts'

/** Minitest, also as Rails runs it. */
export const minitest: Tool = {
  name: 'minitest',
  traits: { stopOption: /--fail-fast\b|rails test.* -f\b/, keepGoing: 'remove `--fail-fast`' },
  console: tool => patternConsole(tool, grammar),
  commands
}
