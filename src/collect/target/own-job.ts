import { isRunning } from '../../judge/facts/jobs.ts'
import type { Job } from '../../model/run.ts'

/** What the runner tells a step about its job. GitHub lists jobs by name, which the runner does not give. */
export interface OwnJobSigns {
  /** The job's id in the workflow file. */
  job: string
  /** The id of its check run, which is also its id in GitHub's list. GitHub Enterprise Server does not give it. */
  checkRunId?: number
  runner?: string
}

const CLOCK_SLACK_MS = 2000

const onlyOf = (jobs: Job[]): Job | undefined => (jobs.length === 1 ? jobs[0] : undefined)

/** The job that this process runs in, if the list shows it. Its record may still say that it is queued. */
export function findOwnJob(jobs: Job[], { job: id, checkRunId, runner }: OwnJobSigns): Job | undefined {
  if (checkRunId !== undefined) return jobs.find(job => job.id === checkRunId)
  const unfinished = jobs.filter(isRunning)
  const onRunner = unfinished.filter(job => job.runner === runner)
  // A job that is known to be on another runner is not this one, whatever its name.
  const possible = onRunner.length > 0 ? onRunner : unfinished.filter(job => !runner || job.runner === '')
  const hasId = ({ name }: Job): boolean => name.split(' / ').at(-1)?.toLowerCase() === id.toLowerCase()
  return onlyOf(onRunner) ?? onlyOf(possible.filter(hasId))
}

/** Takes the only unfinished job to be this one, if nothing speaks against it and it was queued after all the others ended. */
export function guessOwnJob(jobs: Job[], { checkRunId, runner }: Omit<OwnJobSigns, 'job'>): Job | undefined {
  const job = onlyOf(jobs.filter(isRunning))
  if (!job || checkRunId !== undefined || (runner && job.runner !== '')) return undefined
  const queuedAt = Math.max(job.createdAt, job.startedAt)
  return jobs.every(other => other === job || other.completedAt <= queuedAt + CLOCK_SLACK_MS) ? job : undefined
}
