import { emptyRunOf, hasEmptySession, showsNoTestIn } from '../judge/compare/empty-runs.ts'
import { groupBy } from '../model/collections.ts'
import type { Execution, RunEvidence } from '../model/execution.ts'
import { count } from '../text/phrases.ts'
import type { Step } from '../model/run.ts'
import type { Base } from './base/base.ts'
import { needsBase } from './choose-logs.ts'
import { readAffordable, unreadLogs } from './optional-logs.ts'
import type { Reading, RunReader } from './run-reader.ts'

/** A green job's log is not read as a rule. One that took far less time than usual may have run no test, so it is. */

/** A step is quick if it took at most this share of its shortest time on the base, and saved this much. */
const QUICK_SHARE = 0.5
const LEAST_SAVED_MS = 10_000
/** A warm cache makes every job quick, and the rest of the evidence needs requests too. */
const MOST_QUICK_JOBS = 30

interface QuickJob {
  execution: Execution
  /** The names of its quick steps. */
  steps: string[]
  /** The least share of its usual time that one of them took. */
  share: number
}

const msOf = ({ conclusion, startedAt = NaN, completedAt = NaN }: Step): number =>
  conclusion === 'success' ? completedAt - startedAt : NaN

/** A step with no name is called by its command, so an edit renames it. It is then known by its place. */
function sameStepIn(twin: Execution, step: Step, { steps }: Execution): Step[] {
  const namesakes = twin.steps.filter(({ name }) => name === step.name)
  const inPlace = twin.steps.length === steps.length ? twin.steps[steps.indexOf(step)] : undefined
  return namesakes.length === 0 && inPlace && !steps.some(({ name }) => name === inPlace.name) ? [inPlace] : namesakes
}

function asQuickJob(execution: Execution, onBase: Execution[]): QuickJob[] {
  const quick = execution.steps.flatMap(step => {
    const usual = onBase.flatMap(twin => sameStepIn(twin, step, execution).map(msOf)).filter(ms => ms >= 0)
    const shortestMs = usual.length > 0 ? Math.min(...usual) : NaN
    const share = msOf(step) / shortestMs
    return share <= QUICK_SHARE && shortestMs - msOf(step) >= LEAST_SAVED_MS ? { name: step.name, share } : []
  })
  const share = Math.min(...quick.map(step => step.share))
  return quick.length > 0 ? [{ execution, steps: quick.map(({ name }) => name), share }] : []
}

/** The quickest come first. */
function quickJobsAmong(executions: Execution[], base: RunEvidence[]): QuickJob[] {
  const onBase = groupBy(
    base.flatMap(run => run.executions),
    ({ job }) => job
  )
  return executions
    .flatMap(execution => asQuickJob(execution, onBase.get(execution.job) ?? []))
    .sort((a, b) => a.share - b.share)
}

/**
 * Reads the quick jobs, and returns the executions that may have run no test, for which the base must be read.
 * `current` gives the target's executions as they are read so far.
 */
export async function findJobsWithoutTests(
  reading: Reading,
  target: RunReader,
  current: () => Execution[],
  base: Base
): Promise<Execution[]> {
  const latest = (): Map<string, Execution> => new Map(current().map(execution => [execution.job, execution]))
  const quick = quickJobsAmong([...latest().values()], base.evidence().base)
  const quickExecutions = quick.map(({ execution }) => execution)
  const logs = unreadLogs(target, quickExecutions)
  const unread = logs.length - (await readAffordable(reading, logs.slice(0, MOST_QUICK_JOBS)))
  if (unread > 0)
    reading.gaps.add(`${count(unread, 'green job')} that took far less time than usual`, 'only the quickest were read')

  // A quick step with no test tool in it is mostly a build with a warm cache. One log of the base shows that.
  const read = latest()
  const unclear = quick.flatMap(({ execution: { job }, steps }) => {
    const execution = read.get(job)
    return execution && showsNoTestIn(execution, steps) ? execution : []
  })
  const newestTwins = unclear.flatMap(({ job }) => {
    for (const baseRun of base.compared()) {
      const twin = baseRun.evidence().executions.findLast(other => other.job === job && other.green)
      if (twin) return unreadLogs(baseRun.reader, [twin])
    }
    return []
  })
  await readAffordable(reading, newestTwins)
  const baseRuns = unclear.length > 0 ? base.evidence().base : []
  return [...read.values()].filter(
    execution =>
      hasEmptySession(execution) ||
      (unclear.includes(execution) && emptyRunOf(execution, baseRuns)) ||
      // A green job may hold failures that its workflow lets pass, and the base shows whether those are old.
      (logs.some(({ id }) => id === execution.id) && needsBase(execution))
  )
}
