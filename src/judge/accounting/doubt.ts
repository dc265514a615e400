import type { FailedJob } from '../work/failed-job.ts'
import { memoize } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import type { Failure } from '../../model/tests.ts'
import type { Context, Judged } from '../problems/problem.ts'

/** Something in a run that its findings do not account for. It becomes an `unconfirmed` finding. */
export interface Doubt {
  reason: string
  nextStep: string
  /** Doubts that share this become one finding. The default is the failure's fingerprint. */
  groupBy?: string
  /** The lines to show. */
  failure?: Failure
  step?: string
  /** The work that an excused failure kept from running. */
  untested?: string
}

/** The latest execution of a job that is red, and the failures that are meant to account for it. */
export interface RedJob {
  execution: Execution
  /** Its failures that still stand. */
  failures: Judged[]
  /** The job's latest green execution on the base, which shows what work it does. */
  lastGreen: Execution | undefined
  context: Context
}

/** A red job as the tree of planned work needs it. */
export const failedJobOf = memoize(({ execution, failures, lastGreen, context }: RedJob): FailedJob => ({
  execution,
  failures: failures.map(({ problem }) => problem),
  lastGreen,
  base: context.evidence.base,
  plannedJobs: context.evidence.plannedJobs ?? []
}))
