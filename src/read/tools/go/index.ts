import type { Tool } from '../tool.ts'
import { commands } from './commands.ts'
import { goConsole } from './json.ts'
import { junit } from './report-names.ts'
import { workers } from './launch.ts'
import { silentSkips } from './skips.ts'
import { stressing } from './stress.ts'

/** `go test`: plain, with `-v` or `-json`, and under gotestsum. */
export const go: Tool = {
  name: 'go',
  traits: { stopOption: /-failfast\b(?!=false)|--max-fails\b/, keepGoing: 'drop `-failfast` or `--max-fails`' },
  // Naming `goConsole` outside a function would load the readers of logs in every run.
  console: tool => goConsole(tool),
  junit,
  commands,
  silentSkips,
  workers,
  stressing
}
