import type { Tool } from '../tool.ts'
import { commands } from './commands.ts'
import { litConsole } from './console.ts'
import { junit } from './junit.ts'

/** LLVM's test runner. */
export const lit: Tool = {
  name: 'lit',
  traits: { announcesCount: true, isolatesTests: true, keepGoing: 'drop `--max-failures`' },
  console: () => litConsole,
  junit,
  commands
}
