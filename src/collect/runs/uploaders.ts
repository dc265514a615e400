import { standInJob } from '../../judge/facts/jobs.ts'
import { hasStandingFailure } from '../../model/standing.ts'
import type { Artifact, Job, Run } from '../../model/run.ts'
import type { Reports } from '../files/report-files.ts'

export type Upload = [Artifact, Reports]

const CLOCK_SLACK_MS = 2000

/** The jobs that could have uploaded an artifact at the given time. GitHub does not say which one did. */
export function possibleUploaders(jobs: Job[], createdAt: number): Job[] {
  const spansUpload = (from = Infinity, to = -Infinity): boolean =>
    from - CLOCK_SLACK_MS <= createdAt && createdAt <= to + CLOCK_SLACK_MS
  const running = jobs.filter(job => spansUpload(job.startedAt, job.completedAt))
  const uploading = running.filter(({ steps }) =>
    steps.some(
      step =>
        step.conclusion !== 'skipped' &&
        /upload|artifact|archive/i.test(step.name) &&
        spansUpload(step.startedAt, step.completedAt)
    )
  )
  return uploading.length > 0 ? uploading : running
}

/** Tells which of a run's jobs uploaded each artifact. */
export class Uploaders {
  /** `loggedIds` gives the ids of the artifacts that a job's log names, if the log was read. */
  constructor(
    private readonly jobs: Job[],
    private readonly loggedIds: (job: Job) => number[]
  ) {}

  /** The job whose log names the artifact, or else those that were running when it was made. */
  of({ id, createdAt }: Artifact): Job[] {
    const named = this.jobs.find(job => this.loggedIds(job).includes(id))
    if (named) return [named]
    return possibleUploaders(
      this.jobs.filter(job => this.loggedIds(job).length === 0),
      createdAt
    )
  }

  /** Every job with its uploads. Reports that fit no single job become a job of their own, so they clear no other job's failure. */
  assign(uploads: Upload[], run: Run): Map<Job, Upload[]> {
    const uploadsOf = new Map<Job, Upload[]>(this.jobs.map(job => [job, []]))
    for (const upload of uploads.toSorted(([a], [b]) => a.createdAt - b.createdAt || a.id - b.id)) {
      const [artifact, { reports }] = upload
      const [uploader, another] = this.of(artifact)
      if (uploader && !another) uploadsOf.get(uploader)?.push(upload)
      else if (reports.length > 0) uploadsOf.set(this.jobFor(upload, run), [upload])
    }
    return uploadsOf
  }

  private jobFor([{ id, name, createdAt }, { reports }]: Upload, run: Run): Job {
    return standInJob({
      id,
      name: `artifact ${name}`,
      attempt: this.jobs.findLast(job => job.startedAt <= createdAt)?.attempt ?? 1,
      conclusion: reports.some(({ testAttempts }) => hasStandingFailure(testAttempts)) ? 'failure' : 'success',
      createdAt,
      url: run.url
    })
  }
}
