import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { grammar } from './console.ts'

/** `bazel test`, whose tests are targets. */
export const bazel: Tool = {
  name: grammar.harness,
  traits: { runsPrograms: true, isolatesTests: true },
  console: patternConsole(grammar)
}
