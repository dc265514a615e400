import { groupBy, median } from '../model/collections.ts'
import type { Job } from '../model/run.ts'

/** Which logs a verdict needs. Pure: it looks only at job records. */

const isRed = (job: Job): boolean => job.conclusion !== 'success'
/** A little under the pace that counts as slow, since a step holds more than tests. */
const SUSPECT_RATIO = 1.7
const SUSPECT_EXTRA_MS = 60_000

function longestStep({ steps, startedAt, completedAt }: Job): number {
  const times = steps.map(step => (step.completedAt ?? NaN) - (step.startedAt ?? NaN)).filter(ms => ms >= 0)
  return times.length > 0 ? Math.max(...times) : completedAt - startedAt
}

export class Plan {
  private readonly attempts: Map<string, Job[]>
  private readonly onBase: Map<string, Job[]>

  constructor(
    private readonly jobs: Job[],
    baseJobs: Job[] = []
  ) {
    this.attempts = groupBy(jobs, job => job.name)
    this.onBase = groupBy(
      baseJobs.filter(job => !isRed(job)),
      job => job.name
    )
  }

  /** Every execution of each job that ever failed. The most telling come first: those that are still red. */
  failed(): Job[] {
    const rank = (job: Job): number => {
      const latest = this.attempts.get(job.name)?.at(-1) ?? job
      return Number(!isRed(latest)) * 4 + Number(job.conclusion === 'cancelled') * 2 + Number(job !== latest)
    }
    return this.jobs.filter(job => this.attempts.get(job.name)?.some(isRed)).sort((a, b) => rank(a) - rank(b))
  }

  /** Every execution of each job that once took much longer than on another attempt or the base. */
  slow(): Job[] {
    const isSlow = (job: Job): boolean => {
      const attempts = (this.attempts.get(job.name) ?? []).filter(other => !isRed(other)).map(longestStep)
      const usualMs = Math.min(...attempts, this.usualOnBase(job) || Infinity)
      return longestStep(job) >= Math.max(usualMs * SUSPECT_RATIO, usualMs + SUSPECT_EXTRA_MS)
    }
    return [...this.attempts.values()].filter(own => own.some(isSlow)).flat()
  }

  /** Green jobs that took as long as usual, and so may show a healthy pace. The longest tell the most. */
  witnesses(): Job[] {
    const isUsual = (job: Job): boolean => !isRed(job) && longestStep(job) < this.usualOnBase(job) * 1.5
    const rank = (job: Job): number => Number(/test/i.test(job.name)) * 1e9 + longestStep(job)
    return this.jobs.filter(isUsual).sort((a, b) => rank(b) - rank(a))
  }

  private usualOnBase({ name }: Job): number {
    return median((this.onBase.get(name) ?? []).map(longestStep))
  }
}

/** The jobs that could have uploaded an artifact at the given time. GitHub does not say which did. */
export function possibleUploaders(jobs: Job[], createdAt: number): Job[] {
  const holds = (from = Infinity, to = -Infinity): boolean => from - 2000 <= createdAt && createdAt <= to + 2000
  const running = jobs.filter(job => holds(job.startedAt, job.completedAt))
  const uploading = running.filter(({ steps }) =>
    steps.some(
      step =>
        step.conclusion !== 'skipped' &&
        /upload|artifact|archive/i.test(step.name) &&
        holds(step.startedAt, step.completedAt)
    )
  )
  return uploading.length > 0 ? uploading : running
}
