import { groupBy } from '../model/collections.ts'
import type { Cause, Execution } from '../model/execution.ts'
import { fits } from '../model/names.ts'

const BRIEF_MS = 5 * 60_000
const ROLL_UP_NAME =
  /(?:^|[\s_-])(?:(?:ci|workflow|pipeline|checks?|jobs?|tests?|build|pr|merge)[\s_-](?:summary|status|results?|gate|ok|success|passed|complete)|roll-?up|alls?[\s_-](?:green|checks|jobs|tests|builds)(?:[\s_-]\w+)?|required[\s_-]checks?|status[\s_-]check)$|^(?:summary|status|conclusion|results?|gate|required)$/i
const MIRROR_ERROR =
  /\b(?:following|some|one or more|required|dependent|upstream|needed) (?:of the )?(?:\w+ )?(?:jobs?|checks?|dependencies)\b.{0,40}\b(?:fail|did not|cancel|not succe)|\bfailed jobs?:/i

export const isIgnored = (job: string, ignoredJobs: readonly string[]): boolean =>
  /\(xfail\)/.test(job) || ignoredJobs.some(pattern => fits(pattern, job))

const failsWithoutTests = ({ green, testAttempts, causes }: Execution): boolean =>
  !green && testAttempts.length === 0 && causes.every(({ kind }) => kind === 'step' || kind === 'unread')

const followsFailure = (execution: Execution, jobs: Map<string, Execution[]>): boolean =>
  [...jobs].some(([job, executions]) => {
    const before = executions.findLast(other => other.completedAt <= execution.startedAt + 1000)
    return job !== execution.job && before?.green === false && !isIgnored(job, [])
  })

/** A job that only mirrors the failure of others. */
function isRollUp(execution: Execution, jobs: Map<string, Execution[]>): boolean {
  if (!failsWithoutTests(execution) || execution.completedAt - execution.startedAt > BRIEF_MS) return false
  const failures = execution.causes.map(cause => cause.failure)
  const mirrors = failures.some(({ message }) => MIRROR_ERROR.test(message))
  const named = ROLL_UP_NAME.test(execution.job.split(' / ').at(-1) ?? '')
  // An error that points at a source line comes from the job itself.
  if ((!mirrors && !named) || failures.some(({ location }) => location)) return false
  return followsFailure(execution, jobs)
}

/** The triage job of an earlier attempt, red because of `fail-on`. */
function isTriage(execution: Execution, jobs: Map<string, Execution[]>, ownJob: string | undefined): boolean {
  if (!failsWithoutTests(execution)) return false
  const isThisJob = execution.job === ownJob
  const byTriage = ({ step, failure }: Cause): boolean =>
    (failure.message === '' && /^(?:Run )?(?:\S+\/)?flake-triage\b/i.test(step)) ||
    /^flake-triage: /m.test(failure.message) ||
    (isThisJob && /triage/i.test(`${ownJob} ${step}`))
  return execution.causes.every(byTriage) && (isThisJob || followsFailure(execution, jobs))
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
