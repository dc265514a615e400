import type { Execution, RunEvidence, SkippedJob } from '../../model/execution.ts'
import { quote } from '../../model/phrases.ts'
import { isRunOf } from '../jobs.ts'
import type { WorkNode } from './node.ts'
import { wasHarmless } from './steps.ts'

/** The jobs that a run skipped after its failures, as nodes of the planned work. */

/** GitHub's times are whole seconds, and it may skip a job just before it closes the record of the one that failed. */
const CLOCK_SLACK_MS = 5000

/** The skipped jobs that would have run, had the red jobs not failed before them. */
export function jobsBehind(red: Execution[], skippedJobs: SkippedJob[], base: RunEvidence[]): SkippedJob[] {
  const firstFailureAt = Math.min(...red.map(({ completedAt }) => completedAt))
  const redJobs = new Set(red.map(({ job }) => job))
  // A job that is also skipped where the same jobs are green has a condition of its own.
  const healthy = base.find(run => {
    const latest = new Map(run.executions.filter(({ job }) => redJobs.has(job)).map(({ job, green }) => [job, green]))
    return latest.size > 0 && [...latest.values()].every(Boolean)
  })
  return skippedJobs.filter(
    ({ name, skippedAt }) =>
      skippedAt >= firstFailureAt - CLOCK_SLACK_MS && !healthy?.skippedJobs?.some(other => other.name === name)
  )
}

/** The executions of a skipped job on the newest base run in which it was green. */
export const lastGreenRunOf = ({ name }: SkippedJob, base: RunEvidence[]): Execution[] =>
  base
    .map(run => run.executions.filter(({ job, green }) => green && isRunOf(name, job)))
    .find(({ length }) => length > 0) ?? []

const didOnlyHarmlessWork = (execution: Execution): boolean =>
  execution.sessions.length === 0 &&
  execution.steps.length > 0 &&
  execution.steps.every(({ name, conclusion }) => conclusion === 'skipped' || wasHarmless(name, execution))

export const jobsLeftOut = (red: Execution[], skippedJobs: SkippedJob[], base: RunEvidence[]): WorkNode[] =>
  jobsBehind(red, skippedJobs, base).map(job => {
    const whenGreen = lastGreenRunOf(job, base)
    return {
      name: `the job ${quote(job.name)}`,
      state: 'skipped',
      harmless: whenGreen.length > 0 && whenGreen.every(didOnlyHarmlessWork),
      doubt: whenGreen.length > 0 ? undefined : 'No green run of the base shows what it does.',
      remedy: 'give it `if: ${{ !cancelled() }}`'
    }
  })
