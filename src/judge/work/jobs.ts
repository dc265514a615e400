import type { Evidence, Execution, RunEvidence, SkippedJob } from '../../model/execution.ts'
import { quote } from '../../text/phrases.ts'
import type { DeclaredJob } from '../../model/run.ts'
import { isRunOf } from '../facts/jobs.ts'
import { isHarmlessDeclaredStep } from './commands.ts'
import type { WorkNode } from './node.ts'
import { NOT_SHOWN, RUN_ANYWAY, wasHarmless } from './steps.ts'

/** The jobs that a run skipped after its failures, as nodes of the planned work. */

/** GitHub's times are whole seconds, and it may skip a job just before it closes the record of the one that failed. */
const CLOCK_SLACK_MS = 5000

/** Whether one of these jobs had failed by the time that the job was skipped. */
const followsFailure = ({ skippedAt }: SkippedJob, executions: Execution[]): boolean =>
  executions.some(({ green, completedAt }) => !green && skippedAt >= completedAt - CLOCK_SLACK_MS)

/** The skipped jobs that would have run, had the red jobs not failed before them. */
function jobsBehind(red: Execution[], skippedJobs: SkippedJob[], base: RunEvidence[]): SkippedJob[] {
  const redJobs = new Set(red.map(({ job }) => job))
  const healthy = base.flatMap(run => {
    const latest = [...new Map(run.executions.map(execution => [execution.job, execution])).values()]
    const sameJobs = latest.filter(({ job }) => redJobs.has(job))
    return sameJobs.length > 0 && sameJobs.every(({ green }) => green) ? { ...run, executions: latest } : []
  })
  // A job that is also skipped where the same jobs are green has a condition of its own, unless it followed another
  // job's failure there.
  function hasOwnCondition({ name }: SkippedJob): boolean {
    for (const run of healthy) {
      const skipped = run.skippedJobs?.find(other => other.name === name)
      if (!skipped) return false
      if (!followsFailure(skipped, run.executions)) return true
    }
    return false
  }
  return skippedJobs.filter(job => followsFailure(job, red) && !hasOwnCondition(job))
}

/** The executions of a skipped job on the newest base run in which it was green. */
const lastGreenRunOf = ({ name }: SkippedJob, base: RunEvidence[]): Execution[] =>
  base
    .map(run => run.executions.filter(({ job, green }) => green && isRunOf(name, job)))
    .find(({ length }) => length > 0) ?? []

const didOnlyHarmlessWork = (execution: Execution): boolean =>
  execution.sessions.length === 0 &&
  execution.steps.length > 0 &&
  execution.steps.every(({ name, conclusion }) => conclusion === 'skipped' || wasHarmless(name, execution))

/** A job that calls another workflow declares no steps. */
const isHarmlessAsDeclared = ({ isRuledOut, steps }: DeclaredJob): boolean =>
  isRuledOut || (steps.length > 0 && steps.every(isHarmlessDeclaredStep))

export const jobsLeftOut = (red: Execution[], { skippedJobs = [], plannedJobs = [], base }: Evidence): WorkNode[] =>
  jobsBehind(red, skippedJobs, base).map(job => {
    const whenGreen = lastGreenRunOf(job, base)
    const declared = plannedJobs.filter(({ name }) => isRunOf(name, job.name))
    // The change may have edited the job, so its own workflow file comes first.
    const isDeclared = declared.some(({ isRuledOut, steps }) => isRuledOut || steps.length > 0)
    return {
      name: `the job ${quote(job.name)}`,
      state: 'skipped',
      harmless: isDeclared
        ? declared.every(isHarmlessAsDeclared)
        : whenGreen.length > 0 && whenGreen.every(didOnlyHarmlessWork),
      doubt: isDeclared || whenGreen.length > 0 ? undefined : NOT_SHOWN,
      remedy: RUN_ANYWAY
    }
  })
