import type { ExecutionSummary } from '../../../model/report.ts'

export interface Span {
  fromMs: number
  toMs: number
}

/** Places executions on a time axis without idle periods. Otherwise a re-run on the next day would shrink every bar. */
export function onBusyClock<T extends ExecutionSummary>(executions: T[]): (T & Span)[] {
  const timed = executions
    .map(execution => ({ execution, at: Date.parse(execution.startedAt) }))
    .filter(({ at }) => Number.isFinite(at))
    .sort((a, b) => a.at - b.at)
  let [skippedMs, busyUntil] = [0, 0]
  return timed.map(({ execution, at }) => {
    skippedMs += Math.max(0, at - busyUntil)
    busyUntil = Math.max(busyUntil, at + execution.durationMs)
    return { ...execution, fromMs: at - skippedMs, toMs: at - skippedMs + execution.durationMs }
  })
}
