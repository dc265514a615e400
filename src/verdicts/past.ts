import type { BaseView } from '../evidence/base.ts'
import { isSlowPace, pacesOver } from '../evidence/pace.ts'
import type { Thresholds } from '../model/config.ts'
import type { RunEvidence } from '../model/execution.ts'
import { isoDay } from '../model/phrases.ts'
import type { Past } from '../model/report.ts'
import { wilson } from '../evidence/statistics.ts'

/** A test's record over the base runs that showed it. An unread green job is no seen pass. */
export function pastOf(views: BaseView[]): Past | undefined {
  const shown = views.filter(view => view.failures.length + view.passes.length > 0).toReversed()
  const [oldest] = shown
  if (!oldest) return undefined
  const trend = shown.map(view => view.failures.length > 0)
  const failedRuns = trend.filter(Boolean).length
  return {
    failedRuns,
    runs: shown.length,
    since: isoDay(oldest.run.createdAt),
    ...wilson(failedRuns, shown.length),
    trend
  }
}

/** How often a host was slow in the base's executions whose pace is known. */
export function hostPast(
  runs: RunEvidence[],
  host: string,
  thresholds: Thresholds
): { slow: number; measured: number } {
  const onHost = runs.flatMap(run => run.executions.filter(execution => execution.host.name === host))
  const ratios = onHost.flatMap(execution => pacesOver(runs).of(execution)?.ratio ?? [])
  return { slow: ratios.filter(ratio => isSlowPace(ratio, thresholds)).length, measured: ratios.length }
}
