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

/** The skipped jobs that would have run, had the red jobs not failed before them. */
function jobsBehind(red: Execution[], skippedJobs: SkippedJob[], base: RunEvidence[]): SkippedJob[] {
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
