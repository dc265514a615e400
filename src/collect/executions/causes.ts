import { isOutage, type Cause } from '../../model/execution.ts'
import type { StepOutput } from '../../model/reading.ts'
import type { Job } from '../../model/run.ts'
import { plainFailure } from '../../judge/facts/results.ts'
import { hasStandingFailure } from '../../model/standing.ts'
import { idledMostOfLimit } from '../../judge/fleet/faults.ts'
import { traitsOf } from '../../read/tools/index.ts'
import { failedSteps } from './logged-steps.ts'
import { onlySetsUp, onlyWindsUp } from '../../judge/work/step-kinds.ts'

/** What stopped a job from outside. */
export type Stop = 'runner-lost' | 'no-runner' | 'job-timeout' | 'fail-fast' | 'superseded' | 'cancelled'

const RUNNER_LOST = /lost communication with the server|received a shutdown signal/
const NO_RUNNER = /while awaiting a runner|repeatedly failed to be acquired|was not acquired by Runner/
/** With one of these in the script, exit code 137 may be the end of a hang, and no lack of memory. */
const SENDS_KILL = /(?<![\w./-])(?:timeout|p?kill|killall) /
/** A command on another machine may be killed for any reason, such as the restart of its host or pod. */
const RUNS_REMOTELY = /(?<![\w.])(?:ssh(?:pass)?|kubectl|srun)(?: |$)|\bssh-action\b/
const REMOTE_EXIT = /^command terminated with exit code 137|Process exited with status 137/m
/** A step that had made no progress for this long when it was cancelled had hung, whoever cancelled it. */
const HUNG_MS = 60 * 60_000
/** What GitHub says when `concurrency` cancels a job. */
const SUPERSEDED = /^Canceling since a higher priority waiting request/m

const hungUntilCancelled = ({ ending, stall }: StepOutput): boolean =>
  ending === 'cancelled' && idledMostOfLimit(stall) && (stall?.idleMs ?? 0) >= HUNG_MS

/** Whether the kernel is the only likely sender of the signal that ended a step. */
const ranOutOfMemory = ({ exitCode, title, script = [title], errorLines }: StepOutput): boolean =>
  exitCode === 137 &&
  !script.some(line => SENDS_KILL.test(line) || RUNS_REMOTELY.test(line)) &&
  !REMOTE_EXIT.test(errorLines?.excerpt ?? '')

export function stopOf(job: Job, annotations: string[], sections: StepOutput[]): Stop | undefined {
  const annotated = annotations.join('\n')
  if (job.conclusion === 'success') return undefined
  if (NO_RUNNER.test(annotated)) return 'no-runner'
  if (
    job.conclusion === 'timed_out' ||
    (job.conclusion === 'cancelled' && /exceeded the maximum execution time/.test(annotated))
  )
    return 'job-timeout'
  if (RUNNER_LOST.test(annotated) || sections.some(({ ending }) => ending === 'runner-lost')) return 'runner-lost'
  if (job.conclusion !== 'cancelled') return undefined
  if (SUPERSEDED.test(annotated)) return 'superseded'
  if (/strategy configuration was canceled|job was canceled because ".*" failed/.test(annotated)) return 'fail-fast'
  // Only an annotation names the job's time limit, and a log alone has none.
  return sections.some(hungUntilCancelled) ? 'job-timeout' : 'cancelled'
}

/** Whether this step's output ends because the job was stopped from outside. */
export const wasStoppedFromOutside = ({ ending, exitCode }: StepOutput, stop: Stop | undefined): boolean =>
  ending === 'cancelled' || ending === 'runner-lost' || (stop !== undefined && (ending === 'open' || exitCode === 143))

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
  // Only `flake-triage run` takes a stack, and what it wraps is a test command.
  const settingUp = failure.stack === undefined && section !== undefined && onlySetsUp(name, section)
  return { kind: settingUp ? 'setup-timeout' : 'limit', step, failure }
}

function causeOfStop(stop: Stop, step: string, section: StepOutput | undefined): Cause | undefined {
  if (stop === 'job-timeout') return limitCause(step, section)
  const failure = section?.errorLines ?? plainFailure('')
  return stop === 'superseded' ? { kind: 'cancelled', forNewerRun: true, step, failure } : { kind: stop, step, failure }
}

function causeOfStep(step: string, section: StepOutput | undefined, reportsExplain: boolean): Cause | undefined {
  if (!section?.errorLines) return reportsExplain ? undefined : { kind: 'unread', step, failure: plainFailure('') }
  const { outage, buildError, errorLines, testAttempts } = section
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
  if (ranOutOfMemory(section)) return { kind: 'memory', step, failure: errorLines }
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
    // No cause is added after an outage, so it stays the last.
    const afterOutage = causes.slice(-1).some(({ kind }) => isOutage(kind))
    if (
      index > 0 &&
      (interrupted ||
        afterOutage ||
        (onlyWindsUp(name, section) && !section?.buildError && !section?.errorLines?.location))
    )
      continue
    const cause = causeOfStep(name, section, reportsExplain)
    if (cause) causes.push(cause)
    else if (!section || !hasStandingFailure(section.testAttempts)) reportsExplain = false
  }
  const [step = '', section] = interrupted ?? []
  const failure = section?.errorLines ?? plainFailure('')
  const last = stop && causeOfStop(stop, step, section)
  if (last) causes.push(last)
  const explained =
    stop !== undefined ||
    pairs.length > 0 ||
    reportsFail ||
    sections.some(section => hasStandingFailure(section.testAttempts))
  return explained ? causes : [{ kind: 'unread', step: '', failure }]
}
