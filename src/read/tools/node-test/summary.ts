import type { TestRun } from '../patterns/test-run.ts'

/** The words of the closing counts, which both of the runner's console reporters print one to a line. */
export const COUNT_WORDS = 'tests|suites|pass|fail|cancelled|skipped|todo|duration_ms'

export function readCount(run: TestRun, word: string, digits: string): void {
  const summary = run.latest?.summary
  if (!summary) return
  if (word === 'tests') summary.announced = Math.max(summary.announced ?? 0, Number(digits))
  if (word === 'pass') summary.passed = Number(digits)
  if (word === 'fail' || word === 'cancelled') summary.failed = (summary.failed ?? 0) + Number(digits)
  if (word === 'skipped' || word === 'todo') summary.skipped = (summary.skipped ?? 0) + Number(digits)
}
