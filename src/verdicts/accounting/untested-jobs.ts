import type { Execution, RunEvidence, SkippedJob } from '../../model/execution.ts'
import { quote } from '../../model/phrases.ts'
import type { Context } from '../problem.ts'
import { namesChecks, namesPublishing } from '../../evidence/kinds-of-work.ts'
import { isRealStep, ranChecks } from './untested-steps.ts'
import { isRunOf } from '../../evidence/jobs.ts'

/** GitHub's times are whole seconds, and it may skip a job just before it closes the record of the one that failed. */
const CLOCK_SLACK_MS = 5000

/** Whether a job checks the change. What it did when it last ran on the base tells more than its name. */
function isRealJob(name: string, base: RunEvidence[]): boolean {
  const ran = base
    .map(run => run.executions.filter(execution => isRunOf(name, execution.job)))
    .find(found => found.length > 0)
  const isPublishing = namesPublishing(name.split(' / ').at(-1) ?? name)
  if (!ran) return !isPublishing
  return ran.some(execution => {
    const steps = execution.steps.filter(({ conclusion }) => conclusion !== 'skipped').map(step => step.name)
    // A job that publishes often builds what it publishes. Only tests make it a check.
    const doesChecks = isPublishing ? steps.some(namesChecks) : steps.some(step => isRealStep(step, execution))
    return execution.sessions.length > 0 || doesChecks || execution.loggedSteps?.some(ranChecks)
  })
}

/** The jobs that would have checked the change, had the given red jobs not failed before them. */
export function untestedJobs(red: Execution[], { evidence }: Context): string[] {
  const { skippedJobs = [], base } = evidence
  const firstFailureAt = Math.min(...red.map(({ completedAt }) => completedAt))
  const redJobs = new Set(red.map(({ job }) => job))
  // A job that is also skipped where the same jobs are green has a condition of its own.
  const healthy = base.find(run => {
    const latest = new Map(run.executions.filter(({ job }) => redJobs.has(job)).map(({ job, green }) => [job, green]))
    return latest.size > 0 && [...latest.values()].every(Boolean)
  })
  const isBehindFailure = ({ name, skippedAt }: SkippedJob): boolean =>
    skippedAt >= firstFailureAt - CLOCK_SLACK_MS && !healthy?.skippedJobs?.some(other => other.name === name)
  return skippedJobs
    .filter(job => isBehindFailure(job) && isRealJob(job.name, base))
    .map(({ name }) => `the job ${quote(name)}`)
}
