import { isRunning } from '../evidence/jobs.ts'
import type { Job } from '../model/run.ts'

/** What the runner tells a step about its job. GitHub lists jobs by name, which the runner does not give. */
export interface OwnJobSigns {
  /** The job's id in the workflow file. */
  job: string
  runner?: string
}

const CLOCK_SLACK_MS = 2000

/** The job that this process runs in, if the list shows it. Its record may still say that it is queued. */
export function findOwnJob(jobs: Job[], { job: id, runner }: OwnJobSigns): Job | undefined {
  const unfinished = jobs.filter(isRunning)
  const onRunner = unfinished.filter(job => job.runner === runner)
  if (onRunner.length === 1) return onRunner[0]

  // A job that is known to be on another runner is not this one, whatever its name.
  const possible = onRunner.length > 0 ? onRunner : unfinished.filter(job => !runner || job.runner === '')
  const hasId = ({ name }: Job): boolean => name.split(' / ').at(-1)?.toLowerCase() === id.toLowerCase()
  const runsTriage = ({ steps }: Job): boolean =>
    steps.some(({ name, conclusion, startedAt }) => startedAt && conclusion === null && /flake-triage/i.test(name))
  return possible.find(hasId) ?? possible.find(runsTriage)
}

/** The only unfinished job, if it is not known to be on another runner and was queued after all others had ended, as a gate is. */
export function guessOwnJob(jobs: Job[], runner: string | undefined): Job | undefined {
  const [job, another] = jobs.filter(isRunning)
  if (!job || another || (runner && job.runner !== '')) return undefined
  const queuedAt = Math.max(job.createdAt, job.startedAt)
  return jobs.every(other => other === job || other.completedAt <= queuedAt + CLOCK_SLACK_MS) ? job : undefined
}
