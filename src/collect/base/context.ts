import { isRunOf } from '../../judge/facts/jobs.ts'
import type { Execution, SkippedJob } from '../../model/execution.ts'
import type { BaseReader } from './reader.ts'
import { unreadLogs, type OptionalLog } from '../optional-logs.ts'

/** Picks base logs that sharpen a verdict without deciding it. Each function takes the runs newest first. */

const MOST_SKIPPED_LOGS = 5
const RUNS_FOR_PACE = 3

/** The log of the newest execution that passes the test. */
function newestWith(runs: [BaseReader, Execution[]][], test: (execution: Execution) => boolean): OptionalLog[] {
  const [baseRun, executions = []] = runs.find(([, ofRun]) => ofRun.some(test)) ?? []
  return baseRun ? unreadLogs(baseRun.reader, executions.filter(test).slice(-1)) : []
}

const withExecutions = (runs: BaseReader[]): [BaseReader, Execution[]][] =>
  runs.map(baseRun => [baseRun, baseRun.evidence().executions])

/** The last green run of each job with a failed step of no known kind, to show which of its lines are new. */
export function greenTwins(runs: BaseReader[], executions: Execution[]): OptionalLog[] {
  const failed = executions.filter(({ causes }) => causes.some(({ kind }) => kind === 'step'))
  const listed = failed.length > 0 ? withExecutions(runs) : []
  return [...new Set(failed.map(({ job }) => job))].flatMap(name =>
    newestWith(listed, ({ job, green }) => green && job === name)
  )
}

/** The last green run of each job that was skipped after a failure, to show whether it tests anything. */
export function skippedWork(runs: BaseReader[], skippedJobs: SkippedJob[], failing: Execution[]): OptionalLog[] {
  const behindFailure = skippedJobs.filter(({ skippedAt }) => failing.some(({ startedAt }) => startedAt <= skippedAt))
  const listed = behindFailure.length > 0 ? withExecutions(runs) : []
  return behindFailure
    .flatMap(({ name }) => newestWith(listed, ({ job, green }) => green && isRunOf(name, job)))
    .slice(0, MOST_SKIPPED_LOGS)
}

/** The base's runs of the jobs that a pace is measured on. */
export const paceReferences = (runs: BaseReader[], controls: Execution[]): OptionalLog[] =>
  controls.length === 0
    ? []
    : runs.slice(0, RUNS_FOR_PACE).flatMap(baseRun => unreadLogs(baseRun.reader, baseRun.sameJobs(controls)))
