import { groupBy, memoize } from '../../model/collections.ts'
import type { Execution, RunEvidence } from '../../model/execution.ts'
import type { Run } from '../../model/run.ts'
import type { Failure } from '../../model/tests.ts'
import { isUnread, type FailedAttempt, type Observer } from '../facts/observe.ts'

/** A failure, and where it was seen. */
export interface Occurrence {
  execution: Execution
  failure: Failure
  /** The failed attempt, if the failure is a test's. */
  of?: FailedAttempt
}

/** How a test, or a cause of a failed job, fared in one base run. */
export interface BaseView {
  run: Run
  failures: Occurrence[]
  passes: Execution[]
  /** Executions that would have shown it, had they been read. */
  unread: Execution[]
  /** `silent` means that the run did not run it. `unknown` means that the results could not be read. */
  state: 'failing' | 'passing' | 'unknown' | 'silent'
}

export const lanesOf = memoize((run: RunEvidence) => groupBy(run.executions, execution => execution.lane))

/** How the test or cause fared in one execution. `standing` means that it was still failing at the end. */
export interface Seen {
  execution: Execution
  failures: Occurrence[]
  passed: boolean
  standing: boolean
}

/** Sums up a lane of one base run. `job` is where the test runs now, since tests move between shards. */
export function viewOf(base: RunEvidence, job: string, lane: string, see: (execution: Execution) => Seen): BaseView {
  const seen = (lanesOf(base).get(lane) ?? []).map(see)
  const shown = seen.filter(result => result.passed || result.failures.length > 0)
  const hidden = seen.map(result => result.execution).filter(execution => isUnread(execution) || execution.incomplete)
  const jobs = new Set([job, ...shown.map(result => result.execution.job)])
  const unread = hidden.filter(other => jobs.has(other.job) && !shown.some(({ execution }) => execution === other))
  const newestOfEachJob = [...new Map(shown.map(result => [result.execution.job, result])).values()]
  const superseded = ({ execution }: Seen): boolean =>
    unread.some(other => other.job === execution.job && other.attempt > execution.attempt)
  const failing = newestOfEachJob.filter(result => result.standing)
  const unknown = shown.length === 0 ? hidden.length > 0 || base.unlisted : failing.some(superseded)
  return {
    run: base.run,
    failures: shown.flatMap(result => result.failures),
    passes: shown.filter(result => result.passed).map(result => result.execution),
    unread,
    state: unknown ? 'unknown' : shown.length === 0 ? 'silent' : failing.length > 0 ? 'failing' : 'passing'
  }
}

export function viewOfTest(
  base: RunEvidence,
  { job, lane }: Pick<Execution, 'job' | 'lane'>,
  failed: FailedAttempt,
  observer: Observer
): BaseView {
  return viewOf(base, job, lane, execution => {
    // A passing test program is only known to contain the test if it ran in the same shard.
    const { failures, passed, standing } = observer.observe(
      execution,
      failed.key,
      execution.job === job ? failed : undefined
    )
    return { execution, passed, standing, failures: failures.map(of => ({ execution, failure: of.failure, of })) }
  })
}

export const lanesIn = (executions: Execution[]): Set<string> => new Set(executions.map(({ lane }) => lane))

/** A base run's jobs that have the names of the wanted ones, and those that failed in the lane of a red one. */
export function sameJobsIn({ executions }: RunEvidence, wanted: Execution[]): Execution[] {
  const names = new Set(wanted.map(({ job }) => job))
  const redLanes = lanesIn(wanted.filter(({ green }) => !green))
  const present = new Set(executions.map(({ job }) => job))
  // When the number of shards has changed, no job has the same name and the whole lane is read.
  const resharded = lanesIn(wanted.filter(({ job }) => !present.has(job)))
  for (const { job, lane, green } of executions)
    if (resharded.has(lane) || (!green && redLanes.has(lane))) names.add(job)
  return executions.filter(({ job }) => names.has(job))
}
