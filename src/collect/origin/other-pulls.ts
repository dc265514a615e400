import { LaneMatcher } from '../../judge/compare/lanes/matcher.ts'
import { sameFailureIn, type Elsewhere } from '../../judge/origin/elsewhere.ts'
import type { OriginQuestion } from '../../judge/origin/questions.ts'
import { groupBy } from '../../model/collections.ts'
import type { Scope } from '../../model/config.ts'
import type { Evidence } from '../../model/execution.ts'
import { BaseReader } from '../base/reader.ts'
import type { Collector } from '../collector.ts'
import { Gaps } from '../gaps.ts'
import { readAffordable, unreadLogs } from '../runs/optional-logs.ts'
import { RunReader } from '../runs/run-reader.ts'

/** Each run costs a list of its jobs, and the logs of those that are red in the same lanes. */
const MOST_RUNS = 5
const MOST_LOGS_OF_A_RUN = 4

/**
 * Looks for each question's failure in the red runs of other pull requests. What cannot be read of them is no gap. The
 * runs are listed at once, and read only when `earlierLookUps` have had their share of the budget.
 */
export async function findElsewhere(
  collector: Collector,
  scope: Scope,
  target: Evidence,
  questions: OriginQuestion[],
  earlierLookUps: Promise<unknown>
): Promise<Map<OriginQuestion, Elsewhere[]>> {
  const asked = questions.filter(({ elsewhereSince }) => elsewhereSince !== undefined)
  if (asked.length === 0 || scope.baselineRuns === 0) return new Map()
  const quiet = { ...collector, gaps: new Gaps() }
  const { source } = collector
  const since = Math.min(...asked.map(({ elsewhereSince = Infinity }) => elsewhereSince))
  const runs = await quiet.gaps.around('other pull requests', () => source.otherRedPulls(since, MOST_RUNS))
  await earlierLookUps
  const matcher = new LaneMatcher(target)

  const found = source.affordable(runs ?? []).map(async run => {
    const inTime = asked.filter(({ elsewhereSince = Infinity }) => run.createdAt > elsewhereSince)
    const failures = inTime.map(({ lead }) => lead.problem.last)
    const other = new BaseReader(await RunReader.open(quiet, run), scope.artifacts, matcher)
    const lanes = new Set(failures.map(({ execution }) => execution.lane))
    const latest = new Map(other.evidence().executions.map(execution => [execution.job, execution]))
    const red = [...latest.values()].filter(({ green, lane }) => !green && lanes.has(lane)).slice(0, MOST_LOGS_OF_A_RUN)
    if (
      (await readAffordable(quiet, unreadLogs(other.reader, red))) > 0 &&
      failures.some(({ of }) => of?.session.origin === 'report')
    )
      await other.reader.readReportsOf(red, scope.artifacts)
    const evidence = other.evidence()
    return inTime.flatMap(question => {
      const execution = sameFailureIn(evidence, question.lead.problem)
      return execution ? [{ question, run, execution }] : []
    })
  })
  return groupBy((await Promise.all(found)).flat(), ({ question }) => question)
}
