import { buildExecution, noReadings } from '../executions/execution.ts'
import { distinctJobs, isGreen, isRunning, standInJob } from '../../judge/facts/jobs.ts'
import type { Execution } from '../../model/execution.ts'
import { count } from '../../text/phrases.ts'
import { awaitsApproval, type Job, type Run } from '../../model/run.ts'
import type { Gaps } from '../gaps.ts'
import type { JobList } from './job-list.ts'

export interface JobStates {
  /** The records to read. A job that is still running counts as failed once one of its steps has failed. */
  jobs: Job[]
  /** The names of the other jobs that are still queued or running. */
  pendingJobs: string[]
  /** The names of the other jobs that are not green in their latest attempt. */
  redJobs: string[]
  /** A red execution for the workflow itself, if its jobs do not account for the run. */
  workflowFailure: Execution[]
}

const withEarlyFailure = (job: Job): Job =>
  isRunning(job) && job.steps.some(({ conclusion }) => conclusion === 'failure')
    ? { ...job, conclusion: 'failure', completedAt: Date.now() }
    : job

const isRed = ({ status, conclusion }: Run): boolean =>
  status === 'completed' && !['success', 'skipped', 'neutral'].includes(conclusion ?? '')

function workflowFailureOf(run: Run): Execution {
  const job = standInJob({ ...run, name: `workflow ${run.workflowName}`, conclusion: 'failure' })
  return buildExecution(job, noReadings(), [])
}

/** Finds the target's red and pending jobs. Pending jobs and an empty job list are noted as gaps. */
export function jobStatesOf(run: Run, { jobs: listed, ownJob }: JobList, gaps: Gaps): JobStates {
  const latest = new Map(distinctJobs(listed).map(job => [job.name, job]))
  const others = [...latest.values()].filter(({ id }) => id !== ownJob?.id)
  const pendingJobs = others.filter(isRunning).map(({ name }) => name)
  const redJobs = others.filter(job => !isGreen(job)).map(({ name }) => name)
  if (pendingJobs.length > 0) gaps.add(`${count(pendingJobs.length, 'job')} of this run`, 'still queued or running')

  const jobs = listed.map(withEarlyFailure)
  const nothingRan = distinctJobs(jobs).every(({ id, conclusion }) => id === ownJob?.id && conclusion === null)
  const isEmpty = nothingRan && run.conclusion !== 'skipped' && !listed.some(job => job.conclusion === 'skipped')
  if (isEmpty) gaps.add('the jobs of this run', awaitsApproval(run) ? 'it awaits approval' : 'GitHub lists none')
  // A run is red with no red job when, for example, its workflow file is invalid.
  const unexplained = isEmpty || (isRed(run) && redJobs.length === 0)
  return { jobs, pendingJobs, redJobs, workflowFailure: unexplained ? [workflowFailureOf(run)] : [] }
}
