import type { Config } from '../../model/config.ts'
import type { Execution, RunEvidence, SkippedJob } from '../../model/execution.ts'

/** What GitHub's job lists show of the run and its base: names, conclusions and the times of steps. */
export interface Listed {
  executions: Execution[]
  /** The recent base runs, before any of their logs was read. */
  baseAsListed: RunEvidence[]
  config: Config
}

/** What has been read of the run and its base so far. Base runs come newest first, under the run's job names. */
export interface ReadSoFar extends Listed {
  /** The executions whose verdicts depend on the base. */
  failing: Execution[]
  skippedJobs: SkippedJob[]
  /** The base that verdicts rest on. */
  base: RunEvidence[]
  /** Base runs with all their lanes: the recent ones, those and their stand-ins, or all whose jobs are listed. */
  baseRuns: (which: 'recent' | 'compared' | 'listed') => RunEvidence[]
  /** Whether reading its log would take a request. */
  needsDownload: (execution: Execution) => boolean
}

/** Picks jobs of the run or its base whose logs should be read, the most useful first. It may pick some that are read. */
export type ChooseLogs = (known: ReadSoFar) => Execution[]

/**
 * The evidence that a rule wants, beyond the logs and reports of the jobs that failed. Collecting asks every rule each
 * of these questions, in this order. The request budget may run out, so a rule must still be safe with less.
 */
export interface Wants {
  /** The jobs to read although they are green. If they ran tests, the same jobs are read on the base. */
  greenJobs?: (listed: Listed) => Execution[]
  /** Whether the verdict on this execution depends on how the same job does on the base. */
  base?: (execution: Execution) => boolean
  /** Logs to compare with. Asked once, after the base has been read. */
  logs?: ChooseLogs
  /** Logs that may raise a further question. Asked again after they are read, up to a few times. */
  followUpLogs?: ChooseLogs
  /** Logs that get only the requests that are left at the end. */
  lastLogs?: ChooseLogs
}
