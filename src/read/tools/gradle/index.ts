import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { commands } from './commands.ts'
import { grammar } from './console.ts'
import { junit } from './report-names.ts'
import { silentSkips } from './skips.ts'

/** Gradle's test tasks. */
export const gradle: Tool = {
  name: 'gradle',
  traits: { stopOption: /--fail-fast\b/, keepGoing: 'add `--continue`' },
  console: tool => patternConsole(tool, grammar),
  junit,
  commands,
  silentSkips
}
