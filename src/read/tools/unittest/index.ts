import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { commands } from './commands.ts'
import { grammar } from './console.ts'

/** Python's unittest, and the runners built on it, such as Django's. */
export const unittest: Tool = {
  name: 'unittest',
  traits: { stopOption: /--failfast\b|unittest.* (?:-[bcqv]*f[bcqv]*\b|--f)/, keepGoing: 'remove `--failfast`' },
  console: tool => patternConsole(tool, grammar),
  commands
}
