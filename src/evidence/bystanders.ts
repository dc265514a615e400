import { groupBy } from '../model/collections.ts'
import type { Cause, Execution } from '../model/execution.ts'
import { fits } from '../model/names.ts'
import { PROFILES } from '../profiles/index.ts'
import { onlyReadResults } from './roll-ups.ts'

export const isIgnored = (job: string, ignoredJobs: readonly string[]): boolean =>
  PROFILES.some(profile => profile.isExpectedToFail(job)) || ignoredJobs.some(pattern => fits(pattern, job))

const failsWithoutTests = ({ green, testAttempts, causes }: Execution): boolean =>
  !green && testAttempts.length === 0 && causes.every(({ kind }) => kind === 'step' || kind === 'unread')

/** The other jobs that were red when this one started. */
const redJobsBefore = (execution: Execution, jobs: Map<string, Execution[]>): string[] =>
  [...jobs].flatMap(([job, executions]) => {
    const before = executions.findLast(other => other.completedAt <= execution.startedAt + 1000)
    return job !== execution.job && before?.green === false && !isIgnored(job, []) ? [job] : []
  })

/** A job that only mirrors the failure of others. */
function isRollUp(execution: Execution, jobs: Map<string, Execution[]>): boolean {
  const redJobs = failsWithoutTests(execution) ? redJobsBefore(execution, jobs) : []
  return redJobs.length > 0 && onlyReadResults(execution, redJobs)
}

/** The triage job of an earlier attempt, red because of `fail-on`. */
function isTriage(execution: Execution, jobs: Map<string, Execution[]>, ownJob: string | undefined): boolean {
  if (!failsWithoutTests(execution)) return false
  const isThisJob = execution.job === ownJob
  const byTriage = ({ step, failure }: Cause): boolean =>
    (failure.message === '' && /^(?:Run )?(?:\S+\/)?flake-triage\b/i.test(step)) ||
    /^flake-triage: /m.test(failure.message) ||
    (isThisJob && /triage/i.test(`${ownJob} ${step}`))
  return execution.causes.every(byTriage) && (isThisJob || redJobsBefore(execution, jobs).length > 0)
}

/** Drops the executions whose result says nothing about the change. */
export function withoutBystanders(
  executions: Execution[],
  ignoredJobs: readonly string[],
  ownJob?: string
): Execution[] {
  const jobs = groupBy(executions, execution => execution.job)
  return executions.filter(
    execution =>
      !isIgnored(execution.job, ignoredJobs) && !isTriage(execution, jobs, ownJob) && !isRollUp(execution, jobs)
  )
}
