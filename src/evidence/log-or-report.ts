import type { Execution } from '../model/execution.ts'
import type { TestAttempt } from '../model/tests.ts'
import { traitsOf } from '../tools/index.ts'

/** A failure outweighs any number of passes. */
const weightOf = ({ status }: TestAttempt): number => (status === 'failed' ? 2 ** 24 : 1)

/** Each try once. Where a log and a report tell of one test, the one with more failures, then more tries, is believed. */
export function distinctAttempts({ testAttempts }: Execution): TestAttempt[] {
  const origin = testAttempts[0]?.session.origin
  if (testAttempts.every(one => one.session.origin === origin)) return testAttempts
  const lead = new Map<string, number>()
  for (const one of testAttempts)
    lead.set(one.key, (lead.get(one.key) ?? 0) + weightOf(one) * (one.session.origin === 'log' ? 1 : -1))
  return testAttempts.filter(one => one.session.origin === ((lead.get(one.key) ?? 0) >= 0 ? 'log' : 'report'))
}

/** Tells a ctest entry whose cases speak for it, which is no test of its own unless it failed apart from them. */
export function isHolderIn({ sessions }: Execution): (one: TestAttempt) => boolean {
  const entries = new Set(sessions.map(session => session.entry))
  return ({ key, session, failure }) => traitsOf(session).runsPrograms === true && !failure && entries.has(key)
}
