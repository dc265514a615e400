import type { Job } from '../../model/run.ts'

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
