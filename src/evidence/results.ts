import { groupBy, memoize } from '../model/collections.ts'
import { NO_GPU } from '../model/no-gpu.ts'
import type { TestSession, Failure, TestAttempt } from '../model/tests.ts'
import { traitsOf } from '../tools/index.ts'

export const plainFailure = (message: string): Failure => ({ kind: 'failure', message, excerpt: '' })

/** Whether some test's last try in its scope failed. */
export const hasStandingFailure = memoize((testAttempts: TestAttempt[]): boolean => {
  const at = testAttempts.findLastIndex(one => one.failure)
  const last = testAttempts[at]
  if (!last) return false
  const clears = (pass: TestAttempt, { key, session }: TestAttempt): boolean =>
    pass.key === key && pass.status === 'passed' && pass.session.scope === session.scope && !pass.session.repeated
  // The last failure nearly always settles it, which spares grouping every try.
  if (!testAttempts.slice(at).some(pass => clears(pass, last))) return true
  return [...groupBy(testAttempts, one => one.key).values()].some(own =>
    [...groupBy(own, one => one.session.scope).values()].some(same => {
      const index = same.findLastIndex(one => one.failure)
      const one = same[index]
      return one && !same.slice(index).some(pass => clears(pass, one))
    })
  )
})

/** A quiet ctest names only the entry, while its report names the cases: the entry then stands back. */
export function preferCases(fromLog: TestAttempt[], fromReports: TestAttempt[]): TestAttempt[] {
  const entries = new Map(
    fromLog.filter(one => one.failure && traitsOf(one.session).runsPrograms).map(one => [one.key, one])
  )
  if (entries.size === 0) return fromLog.length === 0 ? fromReports : fromLog.concat(fromReports)
  const explained = new Set<TestAttempt>()
  const reported = fromReports.map(one => {
    const entry = one.failure && entries.get(one.session.entry ?? '')
    const kind = entry?.failure?.kind
    const stopped = one.failure?.kind === 'crash' || one.failure?.kind === 'timeout'
    if (!entry || !one.failure || !kind || (kind !== 'failure' && !stopped)) return one
    explained.add(entry)
    // The console knows whether it was a timeout; an old ctest's report does not.
    return stopped && kind !== 'failure'
      ? { ...one, failure: { stall: entry.failure?.stall, ...one.failure, kind } }
      : one
  })
  return fromLog
    .map(one => (explained.has(one) ? { ...one, failure: undefined, counted: false } : one))
    .concat(reported)
}

/** The failures for want of a GPU, if they are most of the tests that ran. */
export function failuresForWantOfGpu(testAttempts: TestAttempt[], sessions: TestSession[]): Set<TestAttempt> {
  const struck = testAttempts.filter(
    ({ failure }) => failure && (NO_GPU.test(failure.excerpt) || NO_GPU.test(failure.message))
  )
  if (struck.length === 0) return new Set()
  const ran = new Set(
    testAttempts.filter(one => one.failure ?? (one.counted && one.status === 'passed')).map(one => one.key)
  )
  const unnamed = sessions.reduce((sum, session) => sum + session.unnamedPasses, 0)
  return new Set(new Set(struck.map(one => one.key)).size * 2 > ran.size + unnamed ? struck : [])
}
