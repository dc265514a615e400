import { memoize } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import type { TestAttempt, TestSession } from '../../model/tests.ts'
import { traitsOf } from '../../read/tools/index.ts'
import { isFailed, type FailedAttempt } from '../facts/observe.ts'
import { gpuErrorOf, type GpuError } from './gpu-errors.ts'

/** A failure that came after a GPU error in the same process, and so may be only its effect. */
export interface KnockOn {
  first: FailedAttempt
  error: GpuError
  /** No test has passed since the GPU error. */
  unbroken: boolean
}

/** A report need not list its tests in the order in which they ran, and some tools give each test a process. */
const isOneProcess = (session: TestSession): boolean => session.origin === 'log' && !traitsOf(session).isolatesTests

/** The knock-on failures of an execution. */
export const knockOnsOf = memoize(({ testAttempts }: Execution): ReadonlyMap<TestAttempt, KnockOn> => {
  const knockOns = new Map<TestAttempt, KnockOn>()
  const damaged = new Map<TestSession, KnockOn>()
  for (const attempt of testAttempts) {
    const { session, status } = attempt
    const damage = damaged.size > 0 ? damaged.get(session) : undefined
    if (!isFailed(attempt)) {
      if (damage?.unbroken && status === 'passed') damaged.set(session, { ...damage, unbroken: false })
    } else if (damage) knockOns.set(attempt, damage)
    else {
      const error = isOneProcess(session) && gpuErrorOf(attempt.failure)
      // A quiet run does not show the passes between its failures.
      if (error) damaged.set(session, { first: attempt, error, unbroken: session.namesPasses })
    }
  }
  return knockOns
})
