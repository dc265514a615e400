import { stableTitle, type LoggedStep } from '../../model/logged-step.ts'
import type { StepOutput } from '../../model/reading.ts'
import type { Job, Step } from '../../model/run.ts'

const CLOCK_SLACK_MS = 2000

const didNotSucceed = ({ conclusion, startedAt }: Step): boolean =>
  !/^(?:success|skipped|neutral)$/.test(conclusion ?? '') && Boolean(conclusion ?? startedAt)

/** Pairs each failed step with its output. GitHub reports a `continue-on-error` step as a success. */
export function failedSteps(job: Job, sections: StepOutput[]): [Step, StepOutput | undefined][] {
  const unpaired = sections.filter(({ errorLines }) => errorLines)
  const steps = job.steps.filter(didNotSucceed)
  if (job.steps.length === 0)
    return unpaired
      .filter(({ ending }) => ending !== 'ok')
      .map(section => [{ name: section.title, conclusion: 'failure' }, section])
  return steps.map(step => {
    const [from = -Infinity, to = Infinity] = [step.startedAt, step.completedAt]
    const during = unpaired.filter(({ endedAt = from }) => endedAt >= from && endedAt <= to + CLOCK_SLACK_MS)
    const failed = during.filter(({ ending }) => ending !== 'ok')
    // If several outputs failed, the last is this step's, unless the next step started in the same second.
    const next = steps.some(
      other =>
        other.startedAt !== undefined &&
        other !== step &&
        other.startedAt >= to &&
        other.startedAt <= to + CLOCK_SLACK_MS
    )
    const candidates = failed.filter(
      ({ title, testAttempts }, index) => index === 0 || title !== '' || testAttempts.length > 0
    )
    const section = (next ? candidates[0] : candidates.at(-1)) ?? during.at(-1)
    if (section) unpaired.splice(unpaired.indexOf(section), 1)
    return [step, section]
  })
}

/** The step of the job's record that was running in the middle of this output. The record's times are whole seconds. */
function recordOf({ steps }: Job, { startedAt, endedAt }: StepOutput): Step | undefined {
  const middle = ((startedAt ?? NaN) + (endedAt ?? NaN)) / 2
  return steps.findLast(step => step.conclusion !== 'skipped' && (step.startedAt ?? Infinity) <= middle)
}

/** What the accounting needs of each step in a job's log. */
export function loggedStepsOf(job: Job, outputs: StepOutput[]): LoggedStep[] {
  const failures = job.conclusion === 'success' ? [] : failedSteps(job, outputs)
  const failedRecords = new Map(failures.map(([step, output]) => [output, step]))
  return outputs.map(output => {
    const { title, exitCode, sessions, otherOutput, script, shell, ending, startedAt, endedAt } = output
    const failed = failedRecords.has(output)
    return {
      ...otherOutput,
      title: stableTitle(title),
      name: job.steps.length === 0 ? undefined : (failedRecords.get(output) ?? recordOf(job, output))?.name,
      failed,
      durationMs: startedAt === undefined || endedAt === undefined ? undefined : endedAt - startedAt,
      exitCode,
      harnesses: sessions
        .filter(({ entry, restarted }) => entry === undefined && !restarted)
        .map(({ harness }) => harness),
      stopped: /^(?:timeout|cancelled|runner-lost)$/.test(ending),
      script,
      shell
    }
  })
}
