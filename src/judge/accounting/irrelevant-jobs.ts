import { groupBy } from '../../model/collections.ts'
import type { Evidence, Execution } from '../../model/execution.ts'
import { fits } from '../../text/names.ts'
import type { Job } from '../../model/run.ts'
import { PROFILES } from '../../read/profiles/index.ts'
import { onlyReadResults } from '../work/roll-ups.ts'
import { isRunnersStep } from '../work/step-kinds.ts'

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

/** The job that this triage runs in, and its attempt. */
export type OwnJob = Pick<Job, 'name' | 'attempt'>

/** The action fails with this prefix, unless it judges files of its own job. */
const TRIAGE_ERROR = /^flake-triage: /m
/** The command's errors have the prefix too, so in a script only a headline shows a triage. */
const TRIAGE_VERDICT = /^flake-triage: (?:Blocking:|Re-run the failed jobs)/m
/** GitHub's name for a step that uses the action and has no name. */
const TRIAGE_STEP = /^Run [\w.-]+\/flake-triage@\S+$/

/** Whether the job is red only because the triage action failed it, as `fail-on` asks. */
function failedByTriage({ causes, loggedSteps, steps }: Execution): boolean {
  if (loggedSteps) {
    const isAction = loggedSteps.every(({ failed, shell }) => !failed || shell === undefined)
    return causes.every(({ failure }) => (isAction ? TRIAGE_ERROR : TRIAGE_VERDICT).test(failure.message))
  }
  // Without its log, the job must have done nothing else.
  const work = steps.filter(({ name }) => !isRunnersStep(name) && !name.startsWith('Run actions/checkout@'))
  return work.length > 0 && work.every(({ name }) => TRIAGE_STEP.test(name))
}

function isTriage(execution: Execution, jobs: Map<string, Execution[]>, ownJob: OwnJob | undefined): boolean {
  if (!failsWithoutTests(execution)) return false
  // This job is running again, and so shows anew whether its other steps pass.
  if (execution.job === ownJob?.name) return execution.attempt < ownJob.attempt
  return failedByTriage(execution) && redJobsBefore(execution, jobs).length > 0
}

/** Leaves out the executions whose result says nothing about the change: ignored jobs, roll-ups and earlier triages. */
export function relevantExecutions(
  executions: Execution[],
  ignoredJobs: readonly string[],
  ownJob?: OwnJob
): Execution[] {
  const jobs = groupBy(executions, execution => execution.job)
  return executions.filter(
    execution =>
      !isIgnored(execution.job, ignoredJobs) && !isTriage(execution, jobs, ownJob) && !isRollUp(execution, jobs)
  )
}

/** A run on GitHub as it was collected. Its executions are those of all its finished jobs. */
export interface CollectedRun extends Evidence {
  ownJob?: OwnJob
  /** A red execution for the workflow itself, if its jobs do not account for the run. It is never left out. */
  workflowFailure: Execution[]
}

/** The evidence that a run on GitHub is judged by. */
export const relevantEvidence = (
  { executions, ownJob, workflowFailure, ...rest }: CollectedRun,
  ignoredJobs: readonly string[]
): Evidence => ({ ...rest, executions: [...relevantExecutions(executions, ignoredJobs, ownJob), ...workflowFailure] })
