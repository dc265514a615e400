import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { commands } from './commands.ts'
import { grammar } from './console.ts'
import { junit } from './report-names.ts'

/** The test runner of Node.js, with its spec reporter. Its TAP output is read by the `tap` tool. */
export const nodeTest: Tool = {
  name: 'node-test',
  traits: {},
  console: tool => patternConsole(tool, grammar),
  junit,
  commands
}
