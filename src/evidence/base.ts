import { groupBy, memoize } from '../model/collections.ts'
import type { Execution, RunEvidence } from '../model/execution.ts'
import type { Run } from '../model/run.ts'
import type { Failure } from '../model/tests.ts'
import { isUnread, type FailedAttempt, type Observer } from './observe.ts'

/** A failure, and where it was seen. */
export interface Occurrence {
  execution: Execution
  failure: Failure
  /** The try, for a test's failure. */
  of?: FailedAttempt
}

/** What one base run says of a test or a job-level cause. */
export interface BaseView {
  run: Run
  failures: Occurrence[]
  passes: Execution[]
  /** Executions that would have shown it, had they been read. */
  unread: Execution[]
  /** `silent` is a run that did not run it, and so says nothing. */
  state: 'failing' | 'passing' | 'unknown' | 'silent'
}

export const lanesOf = memoize((run: RunEvidence) => groupBy(run.executions, execution => execution.lane))

export interface Seen {
  execution: Execution
  failures: Occurrence[]
  passed: boolean
  standing: boolean
}

/** Sums up a lane of one base run. `job` is where the subject runs now; cases move between shards. */
export function viewOf(base: RunEvidence, job: string, lane: string, see: (execution: Execution) => Seen): BaseView {
  const seen = (lanesOf(base).get(lane) ?? []).map(see)
  const shown = seen.filter(one => one.passed || one.failures.length > 0)
  const hidden = seen.map(one => one.execution).filter(one => isUnread(one) || one.incomplete)
  const jobs = new Set([job, ...shown.map(one => one.execution.job)])
  const unread = hidden.filter(one => jobs.has(one.job) && !shown.some(({ execution }) => execution === one))
  const lasts = [...new Map(shown.map(one => [one.execution.job, one])).values()]
  const superseded = ({ execution }: Seen): boolean =>
    unread.some(one => one.job === execution.job && one.attempt > execution.attempt)
  const failing = lasts.filter(one => one.standing)
  const unknown = shown.length === 0 ? hidden.length > 0 || base.unlisted : failing.some(superseded)
  return {
    run: base.run,
    failures: shown.flatMap(one => one.failures),
    passes: shown.filter(one => one.passed).map(one => one.execution),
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
    // Only in the same shard does a passing entry surely hold the test.
    const { failures, passed, standing } = observer.observe(
      execution,
      failed.key,
      execution.job === job ? failed : undefined
    )
    return { execution, passed, standing, failures: failures.map(of => ({ execution, failure: of.failure, of })) }
  })
}
