import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { commands } from './commands.ts'
import { grammar } from './console.ts'
import { junit } from './report-names.ts'

/** `bazel test`, whose tests are targets. */
export const bazel: Tool = {
  name: 'bazel',
  traits: { runsPrograms: true, isolatesTests: true, keepGoing: 'add `--keep_going`, and drop `--notest_keep_going`' },
  console: tool => patternConsole(tool, grammar),
  junit,
  commands
}
