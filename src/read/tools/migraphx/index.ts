import type { Tool } from '../tool.ts'
import { commands } from './commands.ts'
import { migraphxConsole } from './console.ts'

/** The test harness of ROCm's MIGraphX. */
export const migraphx: Tool = {
  name: 'migraphx',
  traits: { keepGoing: 'add `--continue`' },
  console: () => migraphxConsole,
  commands
}
