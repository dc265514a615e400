import type { SilentSkips } from '../tool.ts'

/** The assumptions and conditions of JUnit, TestNG and Spock that are decided while the tests run. */
const SKIPS =
  /\bassum(?:e|ing)[A-Z]\w*\s*\(|\b(?:Skip|TestAborted|AssumptionViolated)Exception\b|\bAssumptions\.abort\b|@(?:EnabledIf|DisabledIf|IgnoreIf|Requires)/

export const silentSkips: SilentSkips = {
  fileOf: (_, { file }) => file,
  // A set-up method skips every test of its class, so the whole file counts.
  canSkip: (_, source) => SKIPS.test(source),
  remedy: "Add `testLogging { events 'passed', 'skipped', 'failed' }` to the test task"
}
