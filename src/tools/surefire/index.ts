import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { commands } from './commands.ts'
import { grammar } from './console.ts'

/** Maven's Surefire and Failsafe plug-ins. */
export const surefire: Tool = {
  name: grammar.harness,
  traits: { stopOption: grammar.stopOption },
  console: patternConsole(grammar),
  commands
}
