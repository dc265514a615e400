import type { Cause, Execution, Gap } from '../../model/execution.ts'
import { count } from '../../text/phrases.ts'
import type { LogReading, ReportReading, StepOutput } from '../../model/reading.ts'
import type { Job } from '../../model/run.ts'
import type { TestSession } from '../../model/tests.ts'
import { buildExecution, type Readings } from './execution.ts'
import { plainFailure } from '../../judge/facts/results.ts'
import { hasStandingFailure } from '../../model/standing.ts'

export interface LocalLog {
  /** What a gap calls it. */
  path: string
  /** Its path inside the folder or archive that was given. */
  name: string
  /** False for a file that was merely found in a folder or an archive. */
  named: boolean
  /** The job that the log itself names. */
  job?: string
  log: LogReading
}

export interface LocalReadings extends Omit<Readings, 'log' | 'annotations'> {
  logs: LocalLog[]
}

/** How a test tool that has no reader says that a test failed. An application's `ERROR` lines do not match. */
const FAILED_TEST =
  /\bFAIL(?:ED|URE)?\b|^\s*not ok\b|\b[1-9]\d* (?:tests? |specs? |checks? )?(?:failed|failing|failures?)\b/m

/** What a session says was left undone or unnamed, if anything. */
function shortfallOf({ unnamedFailures, unrun, stoppedEarly }: TestSession): string | undefined {
  if (unnamedFailures) return `The test tool counts ${count(unnamedFailures, 'failure')} that it does not name.`
  if (unrun > 0) return `${count(unrun, 'test')} did not run.`
  return stoppedEarly ? 'The test run was stopped before its end.' : undefined
}

/** Where no runner says how the job ended, it passed if its test tools printed their summaries and no sign of failure follows. */
function withEnding(section: StepOutput): StepOutput {
  const { ending, sessions, outage, buildError, otherFailure, testAttempts } = section
  if (ending !== 'open' || sessions.length === 0 || outage || buildError || otherFailure) return section
  if (section.failsAfterTests) return section
  const failing = new Set(testAttempts.filter(({ status }) => status === 'failed').map(({ session }) => session))
  const endedWell = (session: TestSession): boolean =>
    session.finished && (session.passed || failing.has(session)) && !shortfallOf(session)
  return sessions.every(endedWell) && !hasStandingFailure(testAttempts) ? { ...section, ending: 'ok' } : section
}

const saysHowItWent = ({ shape, sections }: LogReading): boolean =>
  shape !== 'plain' ||
  sections.some(
    ({ ending, sessions, outage, buildError }) => ending !== 'open' || sessions.length > 0 || outage || buildError
  )

/** Whether a text file counts. One that was merely found, and shows no result of any kind, is passed over. */
export const isResult = ({ named, log }: LocalLog): boolean =>
  named || saysHowItWent(log) || log.sections.some(({ errorLines }) => FAILED_TEST.test(errorLines?.excerpt ?? ''))

function gapsOf({ path, log }: LocalLog): Gap[] {
  if (log.shape === 'cut') return [{ what: path, why: 'it stops before the end of its job' }]
  return saysHowItWent(log) ? [] : [{ what: path, why: 'it holds no test results and does not say how it ended' }]
}

const holdsTests = ({ testAttempts, sessions }: ReportReading): boolean =>
  testAttempts.length > 0 || sessions.some(session => session.unnamedPasses + (session.unnamedSkips ?? 0) > 0)

/** The record that GitHub would have of a job with these steps. */
function recordOf(job: Pick<Job, 'id' | 'name' | 'attempt'>, sections: StepOutput[], green: boolean): Job {
  const times = sections.flatMap(({ startedAt, endedAt }) => [startedAt ?? [], endedAt ?? []].flat())
  const [startedAt = 0, completedAt = 0] = [times[0], times.at(-1)]
  const conclusion = green ? 'success' : sections.some(({ ending }) => ending === 'cancelled') ? 'cancelled' : 'failure'
  return {
    ...job,
    conclusion,
    createdAt: startedAt,
    startedAt,
    completedAt,
    runner: '',
    labels: [],
    url: '',
    steps: []
  }
}

/** Where a log just stops, nothing shows that its step failed. `explanation` is for a cause that has no lines. */
function restateCauses(causes: Cause[], sections: StepOutput[], explanation: string | undefined): Cause[] {
  const unended = new Set(sections.filter(({ ending }) => ending === 'open').map(({ errorLines }) => errorLines))
  return causes.map(cause => {
    if (cause.kind === 'step' && unended.has(cause.failure)) return { ...cause, kind: 'unread' }
    const isBlank = cause.kind === 'unread' && cause.failure.message === ''
    return isBlank && explanation ? { ...cause, failure: plainFailure(explanation) } : cause
  })
}

/** Local files have no job record, so their own text gives the steps and the conclusion. */
export function buildLocalExecution(
  job: Pick<Job, 'id' | 'name' | 'attempt'>,
  readings: LocalReadings,
  hostPatterns: readonly RegExp[]
): { execution: Execution; gaps: Gap[] } {
  const { reports } = readings
  const logs = readings.logs.filter(isResult)
  const gaps = logs.flatMap(gapsOf)
  const sections = logs.flatMap(({ log }) => log.sections.map(withEnding))
  const main = logs.find(({ log }) => log.runner) ?? logs[0]
  const log = main && { ...main.log, sections }

  const lostReports = readings.lostReports || logs.some(local => !saysHowItWent(local.log))
  const isWhole = !lostReports && gaps.length === 0 && !reports.some(report => report.cut)
  const hasTests = sections.some(section => section.sessions.length > 0) || reports.some(holdsTests)
  const shortfall = reports.flatMap(report => report.sessions.flatMap(session => shortfallOf(session) ?? []))[0]
  const reportsPass = !shortfall && !reports.some(report => hasStandingFailure(report.testAttempts))
  // A runner's whole log says how the job ended, whatever its reports show.
  const hasRunnerVerdict = logs.some(local => local.log.shape === 'whole')
  const green =
    isWhole && sections.every(({ ending }) => ending === 'ok') && (hasRunnerVerdict || (hasTests && reportsPass))

  const record = recordOf(job, sections, green)
  const execution = buildExecution(record, { reports, lostReports, log, annotations: [] }, hostPatterns)
  const steps = sections
    .filter(({ title }) => title)
    .map(({ title, ending }) => ({ name: title, conclusion: ending === 'ok' ? 'success' : 'failure' }))
  const explanation = shortfall ?? (isWhole && !hasTests && logs.length === 0 ? 'The files hold no tests.' : undefined)
  return { execution: { ...execution, steps, causes: restateCauses(execution.causes, sections, explanation) }, gaps }
}
