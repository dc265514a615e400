import type { Harness } from '../model/tests.ts'
import { catch2 } from './catch2/index.ts'
import { ctest } from './ctest/index.ts'
import { gtest } from './gtest/index.ts'
import { lit } from './lit/index.ts'
import { migraphx } from './migraphx/index.ts'
import { pytest } from './pytest/index.ts'
import type { Tool, ToolTraits } from './tool.ts'

/** Every test tool that is known. Where two could claim a line or a report, the earlier one gets it. */
// prettier-ignore
export const TOOLS: readonly Tool[] = [
  ctest,
  gtest,
  migraphx,
  pytest,
  lit,
  catch2
]

const BY_NAME = new Map(TOOLS.map(tool => [tool.name, tool]))
const NO_TRAITS: ToolTraits = {}

/** Undefined for a report of no known tool, and for a tool that only a later release knows. */
export const toolNamed = (name: Harness | undefined): Tool | undefined => BY_NAME.get(name ?? '')

export const traitsOf = ({ harness }: { harness: Harness }): ToolTraits => BY_NAME.get(harness)?.traits ?? NO_TRAITS

/** The tool whose tests are the `entry` of other tools' tests. */
export const ENTRY_RUNNER: Tool = ctest
