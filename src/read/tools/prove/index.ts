import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { commands } from './commands.ts'
import { grammar } from './console.ts'

/** Perl's prove, whose tests are files. */
export const prove: Tool = {
  name: 'prove',
  traits: { isolatesTests: true },
  console: tool => patternConsole(tool, grammar),
  commands
}
