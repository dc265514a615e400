import type { Execution } from '../model/execution.ts'
import type { TestAttempt } from '../model/tests.ts'
import { traitsOf } from '../tools/index.ts'

/** A failure outweighs any number of passes. */
const weightOf = ({ status }: TestAttempt): number => (status === 'failed' ? 2 ** 24 : 1)

/** Lists each attempt once. If a log and a report both hold a test, the source with more failures, then more attempts, wins. */
export function distinctAttempts({ testAttempts }: Execution): TestAttempt[] {
  const origin = testAttempts[0]?.session.origin
  if (testAttempts.every(attempt => attempt.session.origin === origin)) return testAttempts
  const lead = new Map<string, number>()
  for (const attempt of testAttempts)
    lead.set(
      attempt.key,
      (lead.get(attempt.key) ?? 0) + weightOf(attempt) * (attempt.session.origin === 'log' ? 1 : -1)
    )
  return testAttempts.filter(
    attempt => attempt.session.origin === ((lead.get(attempt.key) ?? 0) >= 0 ? 'log' : 'report')
  )
}

/** Recognises an entry that only wraps a test program. It counts as a test only if it failed apart from its cases. */
export function isHolderIn({ sessions }: Execution): (attempt: TestAttempt) => boolean {
  const entries = new Set(sessions.map(session => session.entry))
  return ({ key, session, failure }) => traitsOf(session).runsPrograms === true && !failure && entries.has(key)
}
