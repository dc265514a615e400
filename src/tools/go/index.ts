import type { Tool } from '../tool.ts'
import { commands } from './commands.ts'
import { goConsole } from './json.ts'
import { junit } from './report-names.ts'

/** `go test`: plain, with `-v` or `-json`, and under gotestsum. */
export const go: Tool = {
  name: 'go',
  traits: { stopOption: /-failfast\b/ },
  console: tool => goConsole(tool),
  junit,
  commands
}
