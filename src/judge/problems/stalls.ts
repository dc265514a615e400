import { idledMostOfLimit } from '../fleet/faults.ts'
import type { FailedAttempt } from '../facts/observe.ts'
import { memoize } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import type { TestSession } from '../../model/tests.ts'
import type { Context } from './problem.ts'

/** A shorter wait proves nothing, however quick the test usually is. */
const LEAST_IDLE_MS = 30_000

const slowestPeers = memoize(({ testAttempts }: Execution): Map<TestSession, number> => {
  const slowest = new Map<TestSession, number>()
  for (const { session, status, durationMs = 0 } of testAttempts)
    if (status === 'passed' && durationMs >= (slowest.get(session) ?? 0)) slowest.set(session, durationMs)
  return slowest
})

/** Whether a test had stopped making progress when a time limit ended it. If not, it just happened to be running. */
export function isStalled(
  execution: Execution,
  { key, session, failure }: FailedAttempt,
  { paces, config }: Context
): boolean {
  const { stall } = failure
  if (!stall) return false
  const pace = Math.max(1, paces.of(execution)?.ratio ?? 1)
  const usualMs = paces.usualTime(execution, key)
  const expectedMs = usualMs === undefined ? undefined : usualMs * pace
  if (idledMostOfLimit(stall)) return expectedMs === undefined || stall.idleMs > expectedMs * 1.5 || stall.idleMs === 0
  const measureMs = expectedMs ?? slowestPeers(execution).get(session) ?? Infinity
  return stall.idleMs >= Math.max(LEAST_IDLE_MS * pace, measureMs * config.thresholds.hangFactor)
}
