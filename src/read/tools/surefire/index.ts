import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { commands } from './commands.ts'
import { grammar } from './console.ts'

/** Maven's Surefire and Failsafe plug-ins. */
export const surefire: Tool = {
  name: 'surefire',
  traits: { stopOption: /skipAfterFailureCount/, keepGoing: 'add `--fail-at-end`' },
  console: tool => patternConsole(tool, grammar),
  commands
}
