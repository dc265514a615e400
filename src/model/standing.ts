import { groupBy, memoize } from './collections.ts'
import type { TestAttempt } from './tests.ts'

/** Whether any test's last attempt in its scope failed. */
export function hasStandingFailureSoFar(testAttempts: TestAttempt[]): boolean {
  const at = testAttempts.findLastIndex(attempt => attempt.failure)
  const last = testAttempts[at]
  if (!last) return false
  const clears = (pass: TestAttempt, { key, session }: TestAttempt): boolean =>
    pass.key === key &&
    pass.status === 'passed' &&
    pass.session.scope === session.scope &&
    pass.session.harness === session.harness &&
    !pass.session.repeated
  // The last failure nearly always decides it, which saves grouping every attempt.
  if (!testAttempts.slice(at).some(pass => clears(pass, last))) return true
  return [...groupBy(testAttempts, attempt => attempt.key).values()].some(attempts =>
    [...groupBy(attempts, attempt => attempt.session.scope).values()].some(same => {
      const index = same.findLastIndex(attempt => attempt.failure)
      const attempt = same[index]
      return attempt && !same.slice(index).some(pass => clears(pass, attempt))
    })
  )
}

/** The same, remembered. It is for a log that has been read to its end, since until then a test's scope can change. */
export const hasStandingFailure = memoize(hasStandingFailureSoFar)
