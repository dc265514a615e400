import type { Tool } from '../tool.ts'
import { commands } from './commands.ts'
import { ctestConsole } from './console.ts'
import { entries } from './launch.ts'
import { stressing } from './stress.ts'

/** CMake's test driver. */
export const ctest: Tool = {
  name: 'ctest',
  traits: { runsPrograms: true, isolatesTests: true, keepGoing: 'drop `--stop-on-failure`' },
  console: () => ctestConsole,
  commands,
  entries,
  stressing
}
