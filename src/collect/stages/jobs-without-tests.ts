import { emptyRunOf, hasEmptySession, showsNoTestIn } from '../../judge/compare/empty-runs.ts'
import { WANTS } from '../../judge/wants/index.ts'
import { lastGreenIn } from '../../judge/wants/last-green.ts'
import { quickJobsAmong } from '../../judge/wants/quick-jobs.ts'
import type { Execution } from '../../model/execution.ts'
import { count } from '../../text/phrases.ts'
import { compareWithBase } from '../base/compare-with-base.ts'
import { readAffordable } from '../runs/optional-logs.ts'
import type { Comparison } from './comparison.ts'
import { logsOf } from './wanted-logs.ts'

/** A warm cache makes every job quick, and the rest of the evidence needs requests too. */
const MOST_QUICK_JOBS = 30

/** Reads the jobs that took far less time than usual, and then the base for the jobs that may have run no test. */
export async function readJobsWithoutTests(comparison: Comparison): Promise<void> {
  const { target, base, gaps } = comparison
  const latest = (): Map<string, Execution> => new Map(target.relevant().map(execution => [execution.job, execution]))
  const quick = quickJobsAmong([...latest().values()], base.evidence().base)
  const logs = logsOf(
    comparison,
    quick.map(({ execution }) => execution)
  )
  const unread = logs.length - (await readAffordable(comparison, logs.slice(0, MOST_QUICK_JOBS)))
  if (unread > 0)
    gaps.add(`${count(unread, 'green job')} that took far less time than usual`, 'only the quickest were read')

  // A quick step with no test tool in it is mostly a build with a warm cache. One log of the base shows that.
  const read = latest()
  const unclear = quick.flatMap(({ execution: { job }, steps }) => {
    const execution = read.get(job)
    return execution && showsNoTestIn(execution, steps) ? execution : []
  })
  const comparedRuns = unclear.length > 0 ? base.compared().map(baseRun => baseRun.evidence()) : []
  const lastGreen = unclear.flatMap(({ job }) => lastGreenIn(comparedRuns, name => name === job))
  await readAffordable(comparison, logsOf(comparison, lastGreen))

  const baseRuns = unclear.length > 0 ? base.evidence().base : []
  const suspects = [...read.values()].filter(
    execution =>
      hasEmptySession(execution) ||
      (unclear.includes(execution) && emptyRunOf(execution, baseRuns)) ||
      // A green job may hold failures that its workflow lets pass, and the base shows whether those are old.
      (logs.some(({ id }) => id === execution.id) && WANTS.base(execution))
  )
  await compareWithBase(comparison, base, suspects)
}
