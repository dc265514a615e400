import type { Tool } from '../tool.ts'
import { commands } from './commands.ts'
import { catch2Console } from './console.ts'
import { junit } from './junit.ts'
import { launcher } from './launch.ts'
import { stressing } from './stress.ts'

/** Catch2, versions 2 and 3. */
export const catch2: Tool = {
  name: 'catch2',
  traits: {
    exitsWithFailureCount: true,
    stopOption: /(?:^| )(?:--abort|-a|(?:-x|--abortx)[ =]1)(?: |$)/,
    keepGoing: 'drop `--abort` or `--abortx`'
  },
  console: () => catch2Console,
  junit,
  commands,
  launcher,
  stressing
}
