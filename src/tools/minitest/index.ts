import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { commands } from './commands.ts'
import { grammar } from './console.ts'

/** Minitest, also as Rails runs it. */
export const minitest: Tool = {
  name: grammar.harness,
  traits: { stopOption: grammar.stopOption },
  console: patternConsole(grammar),
  commands
}
