import { describe } from '../read/console/describe.ts'
import { replaceFile } from '../collect/files/replace-file.ts'
import { withSuffix } from '../read/tools/launch.ts'
import { junitReport, type ReportedTest } from '../read/tools/written-report.ts'
import type { Interruption } from './suite.ts'

const failedAs = (name: string, kind: 'failure' | 'crash' | 'timeout', reason: string): ReportedTest => ({
  name,
  status: 'failed',
  durationMs: undefined,
  failure: describe(kind, [], { reason })
})

/** The tests that had started, with the one that was cut short last. A program's name stands in if none was running. */
function testsOf({ attempts, position, test, stop, tool }: Interruption): ReportedTest[] {
  const { started = [], unnamedFailures = [], unnamedPasses = [] } = position ?? {}
  const named = new Set([test, ...attempts.map(({ name }) => name)])
  const unnamed = started.filter(name => !named.has(name))
  const [passes, failures] = [new Set(unnamedPasses), new Set(unnamedFailures)]
  const name = test ?? `${tool.name}.(outside any test)`
  const printed = attempts.find(attempt => attempt.name === test && attempt.failure?.kind === 'crash')
  return [
    ...attempts.filter(attempt => attempt.name !== test && (!attempt.failure || attempt.failure.kind === 'failure')),
    ...unnamed.map((name): ReportedTest => {
      if (failures.has(name)) return failedAs(name, 'failure', 'It failed, and its program ended before it said why.')
      return { name, status: passes.has(name) ? 'passed' : 'skipped', durationMs: undefined, failure: undefined }
    }),
    stop
      ? failedAs(name, 'timeout', 'Test timed out after it had stopped making progress')
      : (printed ?? failedAs(name, 'crash', 'Its program ended here.'))
  ]
}

/**
 * A program that is cut short does not get to write its report, and that of the resumed tests may be all green. So
 * this writes the missing results beside it.
 */
export function writeMissingReport(interruption: Interruption, id: number): void {
  const { reportPath, session, tool } = interruption
  const names = tool.launcher.reportNames
  if (reportPath === undefined || !names || session.finished) return
  const path = withSuffix(reportPath, `interrupted-${id}`).replace(/\.json$/, '.xml')
  replaceFile(path, [junitReport(testsOf(interruption), names)])
}
