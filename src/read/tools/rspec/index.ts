import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { commands } from './commands.ts'
import { grammar } from './console.ts'
import { junit } from './report-names.ts'

/** RSpec. */
export const rspec: Tool = {
  name: 'rspec',
  traits: { stopOption: /--fail-fast\b/, stopsByConfig: true, keepGoing: 'remove `--fail-fast`' },
  console: tool => patternConsole(tool, grammar),
  junit,
  commands
}
