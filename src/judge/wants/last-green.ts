import { unique } from '../../model/collections.ts'
import type { Execution, RunEvidence } from '../../model/execution.ts'
import { isRunOf } from '../facts/jobs.ts'
import { hasCause } from '../facts/observe.ts'
import type { ReadSoFar } from './wants.ts'

/** Picks the last green run of a job on the base, whose log shows what the job does when all is well. */

const MOST_SKIPPED_JOBS = 5

/** The newest green execution of a job whose name passes the test, if there is one. `runs` are newest first. */
export function lastGreenIn(runs: RunEvidence[], isWanted: (job: string) => boolean): Execution[] {
  for (const { executions } of runs) {
    const last = executions.findLast(({ job, green }) => green && isWanted(job))
    if (last) return [last]
  }
  return []
}

/** For each job with a failed step of no known kind, to show which of its lines are new. */
export function lastGreenOfFailedSteps({ executions, baseRuns }: ReadSoFar): Execution[] {
  const names = unique(executions.filter(execution => hasCause(execution, 'step')).map(({ job }) => job))
  const runs = names.length > 0 ? baseRuns('compared') : []
  return names.flatMap(name => lastGreenIn(runs, job => job === name))
}

/** For the jobs that were skipped after a failure, to show whether they test anything. */
export function lastGreenOfSkippedJobs({ skippedJobs, failing, baseRuns, needsDownload }: ReadSoFar): Execution[] {
  const behindFailure = skippedJobs.filter(({ skippedAt }) => failing.some(({ startedAt }) => startedAt <= skippedAt))
  const runs = behindFailure.length > 0 ? baseRuns('listed') : []
  return behindFailure
    .flatMap(({ name }) => lastGreenIn(runs, job => isRunOf(name, job)))
    .filter(needsDownload)
    .slice(0, MOST_SKIPPED_JOBS)
}
