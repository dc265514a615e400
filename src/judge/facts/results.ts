import { sumOf } from '../../model/collections.ts'
import { NO_GPU } from '../../read/console/no-gpu.ts'
import type { TestSession, Failure, TestAttempt } from '../../model/tests.ts'
import { traitsOf } from '../../read/tools/index.ts'

export const plainFailure = (message: string): Failure => ({ kind: 'failure', message, excerpt: '' })

/** A quiet runner logs only the failed entry, while its report names the failed cases. The cases then replace the entry. */
export function preferCases(fromLog: TestAttempt[], fromReports: TestAttempt[]): TestAttempt[] {
  const entries = new Map(
    fromLog
      .filter(attempt => attempt.failure && traitsOf(attempt.session).runsPrograms)
      .map(attempt => [attempt.key, attempt])
  )
  if (entries.size === 0) return fromLog.length === 0 ? fromReports : fromLog.concat(fromReports)
  const explained = new Set<TestAttempt>()
  const reported = fromReports.map(attempt => {
    const entry = attempt.failure && entries.get(attempt.session.entry ?? '')
    const kind = entry?.failure?.kind
    const stopped = attempt.failure?.kind === 'crash' || attempt.failure?.kind === 'timeout'
    if (!entry || !attempt.failure || !kind || (kind !== 'failure' && !stopped)) return attempt
    explained.add(entry)
    // The log says whether it was a timeout, which the reports of older runners leave out.
    return stopped && kind !== 'failure'
      ? { ...attempt, failure: { stall: entry.failure?.stall, ...attempt.failure, kind } }
      : attempt
  })
  return fromLog
    .map(attempt => (explained.has(attempt) ? { ...attempt, failure: undefined, counted: false } : attempt))
    .concat(reported)
}

/** An excerpt may quote source code that only holds the error's text. Tools indent such lines, or mark them with `>`. */
export const saysNoGpu = ({ message, excerpt }: Failure): boolean =>
  NO_GPU.test(message) ||
  (NO_GPU.test(excerpt) && excerpt.split('\n').some(line => /^[^\s>]/.test(line) && NO_GPU.test(line)))

/** The failures caused by a missing GPU, if they are most of the tests that ran. */
export function failuresForWantOfGpu(testAttempts: TestAttempt[], sessions: TestSession[]): Set<TestAttempt> {
  const withoutGpu = testAttempts.filter(({ failure }) => failure && saysNoGpu(failure))
  if (withoutGpu.length === 0) return new Set()
  const ran = new Set(
    testAttempts
      .filter(attempt => attempt.failure ?? (attempt.counted && attempt.status === 'passed'))
      .map(attempt => attempt.key)
  )
  const unnamed = sumOf(sessions, session => session.unnamedPasses)
  return new Set(new Set(withoutGpu.map(attempt => attempt.key)).size * 2 > ran.size + unnamed ? withoutGpu : [])
}
