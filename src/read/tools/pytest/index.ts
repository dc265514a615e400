import type { Tool } from '../tool.ts'
import { commands } from './commands.ts'
import { pytestConsole } from './console.ts'
import { junit } from './junit.ts'
import { launcher } from './launch.ts'
import { workers } from './launch-workers.ts'
import { stressing } from './stress.ts'

/** pytest, with its plug-ins for workers, re-runs and timeouts. */
export const pytest: Tool = {
  name: 'pytest',
  traits: { keepGoing: 'drop `-x` or `--maxfail`, or add `--continue-on-collection-errors`' },
  console: () => pytestConsole,
  junit,
  commands,
  launcher,
  workers,
  stressing
}
