import type { Harness } from '../../model/tests.ts'
import { ant } from './ant/index.ts'
import { bazel } from './bazel/index.ts'
import { boostTest } from './boost-test/index.ts'
import { bun } from './bun/index.ts'
import { cargo } from './cargo/index.ts'
import { catch2 } from './catch2/index.ts'
import { ctest } from './ctest/index.ts'
import { cucumber } from './cucumber/index.ts'
import { dart } from './dart/index.ts'
import { deno } from './deno/index.ts'
import { doctest } from './doctest/index.ts'
import { dotnet } from './dotnet/index.ts'
import { ginkgo } from './ginkgo/index.ts'
import { go } from './go/index.ts'
import { gradle } from './gradle/index.ts'
import { gtest } from './gtest/index.ts'
import { jasmine } from './jasmine/index.ts'
import { jest } from './jest/index.ts'
import { junitPlatform } from './junit-platform/index.ts'
import { junit4 } from './junit4/index.ts'
import { karma } from './karma/index.ts'
import { lit } from './lit/index.ts'
import { meson } from './meson/index.ts'
import { migraphx } from './migraphx/index.ts'
import { minitest } from './minitest/index.ts'
import { mocha } from './mocha/index.ts'
import { nextest } from './nextest/index.ts'
import { nodeTest } from './node-test/index.ts'
import { pest } from './pest/index.ts'
import { phpunit } from './phpunit/index.ts'
import { playwright } from './playwright/index.ts'
import { prove } from './prove/index.ts'
import { pytest } from './pytest/index.ts'
import { rspec } from './rspec/index.ts'
import { scalatest } from './scalatest/index.ts'
import { surefire } from './surefire/index.ts'
import { tap } from './tap/index.ts'
import { unittest } from './unittest/index.ts'
import { vitest } from './vitest/index.ts'
import { xctest } from './xctest/index.ts'
import type { Tool, ToolTraits } from './tool.ts'

/** Every test tool that is known. Where two could claim a line or a report, the earlier one gets it. */
// prettier-ignore
export const TOOLS: readonly Tool[] = [
  ctest,
  gtest,
  migraphx,
  pytest,
  lit,
  catch2,
  jest,
  vitest,
  playwright,
  nodeTest,
  mocha,
  jasmine,
  karma,
  bun,
  deno,
  cucumber,
  prove,
  tap,
  go,
  ginkgo,
  nextest,
  cargo,
  surefire,
  gradle,
  ant,
  junitPlatform,
  junit4,
  scalatest,
  dotnet,
  unittest,
  rspec,
  minitest,
  phpunit,
  pest,
  dart,
  xctest,
  doctest,
  boostTest,
  bazel,
  meson
]

const BY_NAME = new Map(TOOLS.map(tool => [tool.name, tool]))
const NO_TRAITS: ToolTraits = {}

/** Undefined for a report of no known tool, and for a tool that only a later release knows. */
export const toolNamed = (name: Harness | undefined): Tool | undefined => BY_NAME.get(name ?? '')

export const traitsOf = ({ harness }: { harness: Harness }): ToolTraits => BY_NAME.get(harness)?.traits ?? NO_TRAITS

/** The tool whose tests are the `entry` of other tools' tests. */
export const ENTRY_RUNNER: Tool = ctest
