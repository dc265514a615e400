import type { FailedTry } from '../evidence/observe.ts'
import { memoize } from '../model/collections.ts'
import type { Execution } from '../model/execution.ts'
import type { Batch, Stall } from '../model/tests.ts'
import type { Context } from './symptom.ts'

/** A shorter wait proves nothing, however quick the test usually is. */
const LEAST_IDLE_MS = 30_000

export const idledMostOfLimit = (stall: Stall | undefined): boolean =>
  stall !== undefined && stall.idleMs * 2 >= stall.elapsedMs

const slowestPeers = memoize(({ tries }: Execution): Map<Batch, number> => {
  const slowest = new Map<Batch, number>()
  for (const { batch, status, durationMs = 0 } of tries)
    if (status === 'passed' && durationMs >= (slowest.get(batch) ?? 0)) slowest.set(batch, durationMs)
  return slowest
})

/** Whether a test that a limit ended had stopped making progress. If not, the limit merely fell on it. */
export function isStalled(
  execution: Execution,
  { key, batch, failure }: FailedTry,
  { paces, config }: Context
): boolean {
  const { stall } = failure
  if (!stall) return false
  const pace = Math.max(1, paces.of(execution)?.ratio ?? 1)
  const usualMs = paces.usualTime(execution, key)
  const expectedMs = usualMs === undefined ? undefined : usualMs * pace
  if (idledMostOfLimit(stall)) return expectedMs === undefined || stall.idleMs > expectedMs * 1.5 || stall.idleMs === 0
  const measureMs = expectedMs ?? slowestPeers(execution).get(batch) ?? Infinity
  return stall.idleMs >= Math.max(LEAST_IDLE_MS * pace, measureMs * config.thresholds.hangFactor)
}
