import type { Tool } from '../tool.ts'
import { commands } from './commands.ts'
import { gtestConsole } from './console.ts'
import { junit } from './junit.ts'
import { launcher } from './launch.ts'
import { stressing } from './stress.ts'

/** GoogleTest. */
export const gtest: Tool = {
  name: 'gtest',
  traits: { announcesCount: true, keepGoing: 'drop `--gtest_fail_fast`' },
  console: () => gtestConsole,
  junit,
  commands,
  launcher,
  stressing
}
