import { groupBy, memoize } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import type { TestAttempt, TestSession } from '../../model/tests.ts'
import { traitsOf } from '../../read/tools/index.ts'

/** For each start of a test program, the tests that ran in it, each with the position of its first attempt. */
const testsBySession = memoize(({ testAttempts }: Execution): ((session: TestSession) => Map<string, number>) => {
  const sessions = groupBy(
    testAttempts.filter(({ status }) => status !== 'skipped'),
    ({ session }) => session
  )
  return memoize(
    session =>
      new Map(
        sessions
          .get(session)
          ?.map(({ key }, position): [string, number] => [key, position])
          .reverse()
      )
  )
})

/** The position of the first test of a failing session that a later session left out, for each later session. */
const firstLeftOut = memoize((failing: Map<string, number>) =>
  memoize((passing: Map<string, number>): number => {
    let first = Infinity
    for (const [key, position] of failing) if (!passing.has(key)) first = Math.min(first, position)
    return first
  })
)

const bringsNewTests = memoize((failing: Map<string, number>) =>
  memoize((passing: Map<string, number>): boolean => [...passing.keys()].some(key => !failing.has(key)))
)

export interface AttemptIn {
  execution: Execution
  attempt: TestAttempt
}

/**
 * Whether a test passed only in a narrower run, without tests that ran before its failure in the same process.
 * One of those may be what breaks it, so such a pass does not clear the failure.
 */
export function leftOutEarlierTests(pass: AttemptIn, failure: AttemptIn): boolean {
  const [passed, failed] = [pass.attempt.session, failure.attempt.session]
  if (passed === failed || !passed.namesPasses || traitsOf(failed).isolatesTests) return false
  const passing = testsBySession(pass.execution)(passed)
  const failing = testsBySession(failure.execution)(failed)
  // A shard that was dealt other tests is not narrower.
  const isNarrower = passed.filter !== failed.filter || !bringsNewTests(failing)(passing)
  return isNarrower && firstLeftOut(failing)(passing) < (failing.get(failure.attempt.key) ?? 0)
}
