import type { BaseView, Occurrence } from '../compare/base.ts'
import { pacesOver } from '../compare/pace.ts'
import { groupBy, memoize, sumOf } from '../../model/collections.ts'
import type { Evidence, Execution, RunEvidence } from '../../model/execution.ts'
import { isoDay } from '../../text/phrases.ts'
import type { Past } from '../../model/report.ts'
import { wilson } from '../compare/statistics.ts'
import type { TestAttempt } from '../../model/tests.ts'
import type { Context, Problem } from './problem.ts'

/** A test's record over the base runs that ran it. A green job whose results were not read does not count as a pass. */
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

/** The base runs that verdicts rest on, newest first. */
export const recentBaseRuns = memoize(({ base, baselineRuns }: Evidence): RunEvidence[] => base.slice(0, baselineRuns))

/** The paces that were measured for a host on the base. */
export const basePacesOn = (host: string, runs: RunEvidence[]): number[] =>
  runs
    .flatMap(run => run.executions.filter(execution => execution.host.name === host))
    .flatMap(execution => pacesOver(runs).of(execution)?.ratio ?? [])

/** The same name in another scope is another test, or a copy of the report, so only one scope of a job is counted. */
const mostInOneScope = (attempts: (TestAttempt | undefined)[]): number =>
  Math.max(1, ...[...groupBy(attempts, attempt => attempt?.session.scope).values()].map(({ length }) => length))

/** How often it passed in executions that are known to hold a pass. One execution may repeat a test many times. */
export function countPasses({ last }: Problem, executions: Execution[], { observer }: Context): number {
  const passesIn = (execution: Execution): TestAttempt[] =>
    last.of ? observer.observe(execution, last.of.key).testAttempts.filter(({ status }) => status === 'passed') : []
  return sumOf(executions, execution => mostInOneScope(passesIn(execution)))
}

export const countFailures = (failures: Occurrence[]): number =>
  [...groupBy(failures, ({ execution }) => execution).values()].reduce(
    (sum, together) => sum + mostInOneScope(together.map(({ of }) => of)),
    0
  )
