import { byText, groupBy } from '../../model/collections.ts'
import type { Execution, SkippedJob } from '../../model/execution.ts'
import type { Job } from '../../model/run.ts'
import { isRunnersStep } from '../work/step-kinds.ts'

export const isGreen = (job: Job): boolean => job.conclusion === 'success'

export const isRunning = (job: Job): boolean => job.conclusion === null

/** Whether a runner took the job and got as far as a step of the workflow's. */
export const ranOwnSteps = ({ steps, testAttempts }: Execution): boolean =>
  testAttempts.length > 0 ||
  steps.some(
    ({ name, conclusion, startedAt }) => !isRunnersStep(name) && conclusion !== 'skipped' && (conclusion ?? startedAt)
  )

const identity = (job: Job): string => [job.name, job.startedAt, job.completedAt, job.runner].join('\n')

/**
 * The jobs that really ran, oldest first, without the copies that GitHub puts into later attempts. Jobs that share a
 * name are numbered, red ones first, so that a pass of one job never clears a failure of another.
 */
export function distinctJobs(listed: Job[]): Job[] {
  const ran = listed.filter(job => job.conclusion !== 'skipped' && job.conclusion !== 'neutral')
  const sorted = [...new Map(ran.map(job => [job.id, job])).values()].sort(
    (a, b) =>
      a.attempt - b.attempt || Number(isGreen(a)) - Number(isGreen(b)) || a.startedAt - b.startedAt || a.id - b.id
  )
  const known = new Map<string, Job>()
  for (const namesakes of groupBy(sorted, job => `${job.attempt}\n${job.name}`).values()) {
    const taken = new Set(namesakes.map(job => known.get(identity(job))?.name))
    let number = 1
    for (const job of namesakes) {
      if (known.has(identity(job))) continue
      let name = job.name
      while (taken.has(name)) name = `${job.name} [${++number}]`
      taken.add(name)
      known.set(identity(job), { ...job, name })
    }
  }
  return [...known.values()].sort((a, b) => a.attempt - b.attempt || byText(a.name, b.name))
}

/** A job for something that GitHub lists no job for, such as a workflow that could not start. */
export function standInJob(facts: Pick<Job, 'id' | 'name' | 'attempt' | 'conclusion' | 'createdAt' | 'url'>): Job {
  const { id, name, attempt, conclusion, createdAt, url } = facts
  const times = { createdAt, startedAt: createdAt, completedAt: createdAt }
  return { id, name, attempt, conclusion, url, ...times, runner: '', labels: [], steps: [] }
}

/** The jobs that GitHub skipped in their last attempt. */
export function skippedJobsOf(listed: Job[]): SkippedJob[] {
  const lastAttempt = Math.max(...listed.map(({ attempt }) => attempt))
  // A job that a later attempt runs may have other names there, since only then is its matrix filled in.
  const wasRunLater = (skipped: Job): boolean =>
    listed.some(job => job.attempt > skipped.attempt && isRunOf(skipped.name, job.name))
  return listed
    .filter(job => job.conclusion === 'skipped' && (job.attempt === lastAttempt || !wasRunLater(job)))
    .map(({ name, completedAt, createdAt }) => ({ name, skippedAt: completedAt || createdAt }))
}

/** A job's name without its matrix values, and without the jobs of a workflow that it calls. */
export const declaredNameOf = (job: string): string => job.split(/ \/ | \(/)[0] ?? job

/** A skipped job keeps the name in the workflow file: its matrix is not filled in, and the jobs that it calls are missing. */
export function isRunOf(skipped: string, job: string): boolean {
  const [start = ''] = skipped.split('${{')
  return (
    job === skipped ||
    job.startsWith(`${skipped} (`) ||
    job.startsWith(`${skipped} / `) ||
    (start !== skipped && start !== '' && job.startsWith(start))
  )
}
