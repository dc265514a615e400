import { setTimeout as sleep } from 'node:timers/promises'
import { distinctJobs, isGreen, isRunning } from '../../judge/facts/jobs.ts'
import type { Gaps } from '../gaps.ts'
import { looksLikeCheckRun, type Artifact, type DeclaredJob, type Job } from '../../model/run.ts'
import type { Source } from '../sources/source.ts'
import { findOwnJob, guessOwnJob, type OwnJobSigns } from './own-job.ts'

/** For some seconds after a job has ended, GitHub may list it as running and answer 404 for its log. */

/** A triage that is a job of the run that it reads. */
export interface InsideRun extends OwnJobSigns {
  /** The result of each needed job, by its id. */
  needs?: Record<string, string>
  /** Reads the workflow file, which pairs the ids in `needs` with the names of jobs. Undefined if that fails. */
  declaredJobs?: () => Promise<DeclaredJob[] | undefined>
  /** How long to wait for the job list, and then for a log. */
  settleMs: number
}

export interface JobList {
  jobs: Job[]
  ownJob?: Job
  /** Whether the jobs had to be listed again. */
  waited?: boolean
}

/** The pauses between requests, as shares of the whole wait. */
const PAUSES = [1 / 30, 2 / 30, 4 / 30, 8 / 30, 15 / 30]
/** A log gets the whole wait only if its job ended within this time of the last job. */
const JUST_ENDED_MS = 120_000

/**
 * Drops the check runs that steps have posted. A job that failed before it got a runner looks just like one, so a record
 * that is not green stays unless its check run shows what it is, or GitHub says that no job has failed.
 */
async function listJobs(source: Source, inside: InsideRun | undefined): Promise<Job[]> {
  const results = Object.values(inside?.needs ?? {})
  const noJobFailed =
    source.target.conclusion === 'success' ||
    (results.length > 0 && results.every(result => result === 'success' || result === 'skipped'))
  const isCheckRun = (job: Job): boolean =>
    looksLikeCheckRun(job) && (job.postedByStep === true || isGreen(job) || noJobFailed)
  return (await source.jobs(source.target)).filter(job => job.id === inside?.checkRunId || !isCheckRun(job))
}

/** Lists the target's jobs. Inside the run it asks again, for a limited time, while other jobs look unfinished. */
async function listSettledJobs(source: Source, inside: InsideRun | undefined): Promise<JobList> {
  let jobs = await listJobs(source, inside)
  if (!inside) return { jobs }
  const isSettled = (): boolean => {
    const ownJob = findOwnJob(jobs, inside)
    return jobs.length > 0 && distinctJobs(jobs).every(job => !isRunning(job) || job.id === ownJob?.id)
  }
  const waited = !isSettled()
  for (const share of PAUSES) {
    if (isSettled()) break
    await sleep(inside.settleMs * share)
    // If the list cannot be had again, the last one still shows what is unfinished.
    jobs = await listJobs(source, inside).catch(() => jobs)
  }
  return { jobs, waited, ownJob: findOwnJob(jobs, inside) ?? guessOwnJob(jobs, inside) }
}

export type TargetListing = JobList & { artifacts: Artifact[] }

/** Lists the target's jobs and artifacts. */
export async function listTarget(source: Source, gaps: Gaps, inside: InsideRun | undefined): Promise<TargetListing> {
  const listArtifacts = async (): Promise<Artifact[]> =>
    (await gaps.around('the list of artifacts', () => source.artifacts(source.target))) ?? []
  const [list, artifacts] = await Promise.all([listSettledJobs(source, inside), listArtifacts()])
  // A job that ended during the wait may have uploaded more.
  return { ...list, artifacts: list.waited ? await listArtifacts() : artifacts }
}

/** The pauses after which to ask again for each job's log, if it is not there. */
export function logPauses(jobs: Job[], settleMs: number): (job: Job) => number[] {
  const ended = new Map(jobs.filter(job => !isRunning(job)).map(job => [job.id, job.completedAt]))
  const lastEnd = Math.max(...ended.values())
  return ({ id, steps }) => {
    // A lost runner leaves a step unfinished, and never sends its log.
    const logMayCome = ended.has(id) && !steps.some(step => step.startedAt && step.conclusion === null)
    const pauses = PAUSES.map(share => share * settleMs)
    return !logMayCome ? [] : (ended.get(id) ?? 0) >= lastEnd - JUST_ENDED_MS ? pauses : pauses.slice(0, 1)
  }
}
