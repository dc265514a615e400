import { isOutage, type Cause } from '../model/execution.ts'
import type { Section } from '../model/reading.ts'
import type { Job, Step } from '../model/run.ts'
import { hasStandingFailure, plainFailure } from './results.ts'

/** What stopped a job from outside. */
export type Stop = 'runner-lost' | 'job-timeout' | 'fail-fast' | 'cancelled'

const RUNNER_LOST = /lost communication with the server|received a shutdown signal|was not acquired by Runner/
const SET_UP = /set ?up|sanity|check ?out|fetch|download|install|initiali[sz]e|\bpull\b|cache|clone|log ?in/i
const REAL_WORK = /\b(?:tests|build|compile|pytest|ctest|bench\w*|lint)\b|\btest$|^(?:run )?test\b/i
/** Steps that fail because an earlier one did. */
const AFTERMATH =
  /upload|publish|report|summar|clean ?up|^post |^stop containers|^complete job|reproduc|notif|annotat|triage/i
const CLOCK_SLACK_MS = 2000

export function stopOf(job: Job, annotations: string[], sections: Section[]): Stop | undefined {
  const said = annotations.join('\n')
  if (job.conclusion === 'success') return undefined
  if (
    job.conclusion === 'timed_out' ||
    (job.conclusion === 'cancelled' && /exceeded the maximum execution time/.test(said))
  )
    return 'job-timeout'
  if (RUNNER_LOST.test(said) || sections.some(({ ending }) => ending === 'runner-lost')) return 'runner-lost'
  if (job.conclusion !== 'cancelled') return undefined
  return /strategy configuration was canceled|job was canceled because ".*" failed/.test(said)
    ? 'fail-fast'
    : 'cancelled'
}

/** Whether the stop, and not the step's own work, ended this output. */
export const isStruck = ({ ending, exitCode }: Section, stop: Stop | undefined): boolean =>
  ending === 'cancelled' || ending === 'runner-lost' || (stop !== undefined && (ending === 'open' || exitCode === 143))

/** Pairs each step that did not succeed with its output. A step that may fail is a success to GitHub. */
function failedSteps(job: Job, sections: Section[]): [Step, Section | undefined][] {
  const left = sections.filter(({ lastWords }) => lastWords)
  const steps = job.steps.filter(
    step => !/^(?:success|skipped|neutral)$/.test(step.conclusion ?? '') && (step.conclusion ?? step.startedAt)
  )
  if (job.steps.length === 0)
    return left.filter(({ ending }) => ending !== 'ok').map(one => [{ name: one.title, conclusion: 'failure' }, one])
  return steps.map(step => {
    const [from = -Infinity, to = Infinity] = [step.startedAt, step.completedAt]
    const during = left.filter(({ endedAt = from }) => endedAt >= from && endedAt <= to + CLOCK_SLACK_MS)
    const failed = during.filter(({ ending }) => ending !== 'ok')
    // Of several, those before the last were allowed to fail, unless they are the next steps' in the same second.
    const next = steps.some(
      other =>
        other.startedAt !== undefined &&
        other !== step &&
        other.startedAt >= to &&
        other.startedAt <= to + CLOCK_SLACK_MS
    )
    const own = failed.filter(({ title, tries }, index) => index === 0 || title !== '' || tries.length > 0)
    const section = (next ? own[0] : own.at(-1)) ?? during.at(-1)
    if (section) left.splice(left.indexOf(section), 1)
    return [step, section]
  })
}

const isCrashCode = ({ exitCode = 0, batches }: Section): boolean =>
  // Catch2 exits with its number of failures.
  exitCode < 0 ||
  exitCode > 255 ||
  (exitCode >= 132 && exitCode <= 139 && !batches.some(one => one.harness === 'catch2'))

function limitCause(step: string, section: Section | undefined): Cause | undefined {
  const inFlight = section?.tries.findLast(one => one.failure ?? one.status === 'passed')?.failure?.kind
  if (inFlight === 'timeout' || inFlight === 'cut-off') return undefined
  const failure = { ...(section?.lastWords ?? plainFailure('')), kind: 'timeout' as const, stall: section?.stall }
  const name = /^The action '(.*)' has timed out/m.exec(failure.message)?.[1] ?? step
  const settingUp = SET_UP.test(name) && !REAL_WORK.test(name) && section?.batches.length === 0
  return { kind: settingUp ? 'setup-timeout' : 'limit', step, failure }
}

function ownCause(step: string, section: Section | undefined, reportsExplain: boolean): Cause | undefined {
  if (!section?.lastWords) return reportsExplain ? undefined : { kind: 'unread', step, failure: plainFailure('') }
  const { outage, buildError, lastWords, tries, exitCode } = section
  if (section.ending === 'timeout') return limitCause(step, section)
  const testCrashed = tries.some(({ failure }) => failure?.kind === 'crash')
  const crashed = isCrashCode(section) && !testCrashed
  const { aside } = section
  if (hasStandingFailure(tries)) {
    if (aside && aside === buildError) return { kind: 'build', step, failure: aside }
    return crashed || (aside && !testCrashed) ? { kind: 'step', step, failure: aside ?? lastWords } : undefined
  }
  if (outage) return { ...outage, step }
  if (buildError) return { kind: 'build', step, failure: buildError }
  if (exitCode === 137) return { kind: 'memory', step, failure: lastWords }
  return reportsExplain && !crashed && !aside ? undefined : { kind: 'step', step, failure: lastWords }
}

/** Why a red job is red, where its failed tests do not say. `reportsFail` is for failures that only reports show. */
export function causesOf(job: Job, sections: Section[], stop: Stop | undefined, reportsFail: boolean): Cause[] {
  const causes: Cause[] = []
  const pairs = failedSteps(job, sections)
  let struck: [string, Section | undefined] | undefined
  let reportsExplain = reportsFail
  for (const [index, [{ name, conclusion }, section]] of pairs.entries()) {
    if (stop && (section ? isStruck(section, stop) : conclusion !== 'failure')) {
      struck ??= [name, section]
      continue
    }
    const afterOutage = causes.some(({ kind }) => isOutage(kind))
    if (
      index > 0 &&
      (struck || afterOutage || (AFTERMATH.test(name) && !section?.buildError && !section?.lastWords?.location))
    )
      continue
    const cause = ownCause(name, section, reportsExplain)
    if (cause) causes.push(cause)
    else if (!section || !hasStandingFailure(section.tries)) reportsExplain = false
  }
  const [step = '', section] = struck ?? []
  const failure = section?.lastWords ?? plainFailure('')
  const last = stop === 'job-timeout' ? limitCause(step, section) : stop && { kind: stop, step, failure }
  if (last) causes.push(last)
  const explained =
    stop !== undefined || pairs.length > 0 || reportsFail || sections.some(one => hasStandingFailure(one.tries))
  return explained ? causes : [{ kind: 'unread', step: '', failure }]
}
