import { buildExecution, noReadings } from '../evidence/execution.ts'
import { distinctJobs, isCheckRun, isRunning, standInJob } from '../evidence/jobs.ts'
import type { Execution } from '../model/execution.ts'
import { count } from '../model/phrases.ts'
import type { Job, Run } from '../model/run.ts'
import type { Gaps } from './gaps.ts'

export interface TargetJobs {
  jobs: Job[]
  /** The names of the jobs that are still queued or running. */
  pendingJobs: string[]
}

/** A job that is still running counts as failed once one of its steps has failed. */
const withEarlyFailure = (job: Job): Job =>
  isRunning(job) && job.steps.some(({ conclusion }) => conclusion === 'failure')
    ? { ...job, conclusion: 'failure', completedAt: Date.now() }
    : job

export function sortOutJobs(listed: Job[], gaps: Gaps, ownJob: string | undefined): TargetJobs {
  for (const { name, conclusion } of listed.filter(isCheckRun))
    if (conclusion === 'failure' && !name.startsWith('flake-triage '))
      gaps.add(name, 'it failed with no runner or step, so it was taken for a check run and not for a job')
  const jobs = listed.map(withEarlyFailure)
  // Inside the run, one of them is the triage job itself.
  const pendingJobs = distinctJobs(jobs)
    .filter(isRunning)
    .slice(Number(ownJob !== undefined))
    .map(({ name }) => name)
  if (pendingJobs.length > 0) gaps.add(`${count(pendingJobs.length, 'job')} of this run`, 'still queued or running')
  return { jobs, pendingJobs }
}

/** A red execution for the workflow itself, if the run is red and no job is, as when its file is invalid. */
export function unexplainedFailure(run: Run, executions: Execution[]): Execution[] {
  const latest = new Map(executions.map(execution => [execution.job, execution]))
  const red = run.status === 'completed' && !['success', 'skipped', 'neutral'].includes(run.conclusion ?? '')
  if (!red || [...latest.values()].some(({ green }) => !green)) return []
  const job = standInJob({ ...run, name: `workflow ${run.workflowName}`, conclusion: 'failure' })
  return [buildExecution(job, noReadings(), [])]
}
