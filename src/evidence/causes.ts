import { isOutage, type Cause } from '../model/execution.ts'
import type { StepOutput } from '../model/reading.ts'
import type { Job, Step } from '../model/run.ts'
import { hasStandingFailure, plainFailure } from './results.ts'
import { traitsOf } from '../tools/index.ts'

/** What stopped a job from outside. */
export type Stop = 'runner-lost' | 'job-timeout' | 'fail-fast' | 'cancelled'

const RUNNER_LOST = /lost communication with the server|received a shutdown signal|was not acquired by Runner/
const SET_UP = /set ?up|sanity|check ?out|fetch|download|install|initiali[sz]e|\bpull\b|cache|clone|log ?in/i
const REAL_WORK = /\b(?:tests|build|compile|pytest|ctest|bench\w*|lint)\b|\btest$|^(?:run )?test\b/i
/** Steps that fail because an earlier one did. */
const AFTERMATH =
  /upload|publish|report|summar|clean ?up|^post |^stop containers|^complete job|reproduc|notif|annotat|triage/i
const CLOCK_SLACK_MS = 2000

export function stopOf(job: Job, annotations: string[], sections: StepOutput[]): Stop | undefined {
  const annotated = annotations.join('\n')
  if (job.conclusion === 'success') return undefined
  if (
    job.conclusion === 'timed_out' ||
    (job.conclusion === 'cancelled' && /exceeded the maximum execution time/.test(annotated))
  )
    return 'job-timeout'
  if (RUNNER_LOST.test(annotated) || sections.some(({ ending }) => ending === 'runner-lost')) return 'runner-lost'
  if (job.conclusion !== 'cancelled') return undefined
  return /strategy configuration was canceled|job was canceled because ".*" failed/.test(annotated)
    ? 'fail-fast'
    : 'cancelled'
}

/** Whether this step's output ends because the job was stopped from outside. */
export const wasStoppedFromOutside = ({ ending, exitCode }: StepOutput, stop: Stop | undefined): boolean =>
  ending === 'cancelled' || ending === 'runner-lost' || (stop !== undefined && (ending === 'open' || exitCode === 143))

/** Pairs each failed step with its output. GitHub reports a `continue-on-error` step as a success. */
function failedSteps(job: Job, sections: StepOutput[]): [Step, StepOutput | undefined][] {
  const unpaired = sections.filter(({ errorLines }) => errorLines)
  const steps = job.steps.filter(
    step => !/^(?:success|skipped|neutral)$/.test(step.conclusion ?? '') && (step.conclusion ?? step.startedAt)
  )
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

const isCrashCode = ({ exitCode = 0, sessions }: StepOutput): boolean =>
  // Some tools exit with their number of failures, which can look like a signal.
  exitCode < 0 ||
  exitCode > 255 ||
  (exitCode >= 132 && exitCode <= 139 && !sessions.some(session => traitsOf(session).exitsWithFailureCount))

function limitCause(step: string, section: StepOutput | undefined): Cause | undefined {
  const inFlight = section?.testAttempts.findLast(attempt => attempt.failure ?? attempt.status === 'passed')?.failure
    ?.kind
  if (inFlight === 'timeout' || inFlight === 'cut-off') return undefined
  const failure = { ...(section?.errorLines ?? plainFailure('')), kind: 'timeout' as const, stall: section?.stall }
  const name = /^The action '(.*)' has timed out/m.exec(failure.message)?.[1] ?? step
  const settingUp = SET_UP.test(name) && !REAL_WORK.test(name) && section?.sessions.length === 0
  return { kind: settingUp ? 'setup-timeout' : 'limit', step, failure }
}

function causeOfStep(step: string, section: StepOutput | undefined, reportsExplain: boolean): Cause | undefined {
  if (!section?.errorLines) return reportsExplain ? undefined : { kind: 'unread', step, failure: plainFailure('') }
  const { outage, buildError, errorLines, testAttempts, exitCode } = section
  if (section.ending === 'timeout') return limitCause(step, section)
  const testCrashed = testAttempts.some(({ failure }) => failure?.kind === 'crash')
  const crashed = isCrashCode(section) && !testCrashed
  const { otherFailure } = section
  if (hasStandingFailure(testAttempts)) {
    if (otherFailure && otherFailure === buildError) return { kind: 'build', step, failure: otherFailure }
    return crashed || (otherFailure && !testCrashed)
      ? { kind: 'step', step, failure: otherFailure ?? errorLines }
      : undefined
  }
  if (outage) return { ...outage, step }
  if (buildError) return { kind: 'build', step, failure: buildError }
  if (exitCode === 137) return { kind: 'memory', step, failure: errorLines }
  return reportsExplain && !crashed && !otherFailure ? undefined : { kind: 'step', step, failure: errorLines }
}

/** Why a job failed, apart from its failed tests. `reportsFail` says that reports hold failures that the log does not. */
export function causesOf(job: Job, sections: StepOutput[], stop: Stop | undefined, reportsFail: boolean): Cause[] {
  const causes: Cause[] = []
  const pairs = failedSteps(job, sections)
  let interrupted: [string, StepOutput | undefined] | undefined
  let reportsExplain = reportsFail
  for (const [index, [{ name, conclusion }, section]] of pairs.entries()) {
    if (stop && (section ? wasStoppedFromOutside(section, stop) : conclusion !== 'failure')) {
      interrupted ??= [name, section]
      continue
    }
    const afterOutage = causes.some(({ kind }) => isOutage(kind))
    if (
      index > 0 &&
      (interrupted || afterOutage || (AFTERMATH.test(name) && !section?.buildError && !section?.errorLines?.location))
    )
      continue
    const cause = causeOfStep(name, section, reportsExplain)
    if (cause) causes.push(cause)
    else if (!section || !hasStandingFailure(section.testAttempts)) reportsExplain = false
  }
  const [step = '', section] = interrupted ?? []
  const failure = section?.errorLines ?? plainFailure('')
  const last = stop === 'job-timeout' ? limitCause(step, section) : stop && { kind: stop, step, failure }
  if (last) causes.push(last)
  const explained =
    stop !== undefined ||
    pairs.length > 0 ||
    reportsFail ||
    sections.some(section => hasStandingFailure(section.testAttempts))
  return explained ? causes : [{ kind: 'unread', step: '', failure }]
}
