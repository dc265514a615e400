import { isRunOf } from '../evidence/jobs.ts'
import type { Execution, SkippedJob } from '../model/execution.ts'
import type { BaseReader } from './base-reader.ts'
import { jobsOf, type BaseJob } from './compare-with-base.ts'

/** Picks base logs that sharpen a verdict without deciding it. Each function takes the runs newest first. */

const MOST_SKIPPED_LOGS = 5
const RUNS_FOR_PACE = 3

/** The first run's executions that pass the test, of the first run that has any. */
function newestWith(runs: [BaseReader, Execution[]][], test: (execution: Execution) => boolean): BaseJob[] {
  const [baseRun, executions = []] = runs.find(([, ofRun]) => ofRun.some(test)) ?? []
  return baseRun ? jobsOf(baseRun, executions.filter(test).slice(-1)) : []
}

const withExecutions = (runs: BaseReader[]): [BaseReader, Execution[]][] =>
  runs.map(baseRun => [baseRun, baseRun.evidence().executions])

/** The last green run of each job with a failed step of no known kind, to show which of its lines are new. */
export function greenTwins(runs: BaseReader[], executions: Execution[]): BaseJob[] {
  const failed = executions.filter(({ causes }) => causes.some(({ kind }) => kind === 'step'))
  const listed = failed.length > 0 ? withExecutions(runs) : []
  return [...new Set(failed.map(({ job }) => job))].flatMap(name =>
    newestWith(listed, ({ job, green }) => green && job === name)
  )
}

/** The last run of each job that was skipped, to show whether it tests anything. */
export function skippedWork(runs: BaseReader[], skippedJobs: SkippedJob[]): BaseJob[] {
  const listed = skippedJobs.length > 0 ? withExecutions(runs) : []
  return skippedJobs
    .flatMap(({ name }) => newestWith(listed, ({ job }) => isRunOf(name, job)))
    .slice(0, MOST_SKIPPED_LOGS)
}

/** The base's runs of the jobs that a pace is measured on. */
export const paceReferences = (runs: BaseReader[], controls: Execution[]): BaseJob[] =>
  controls.length === 0
    ? []
    : runs.slice(0, RUNS_FOR_PACE).flatMap(baseRun => jobsOf(baseRun, baseRun.sameJobs(controls)))
