import type { Cause, Execution, Gap } from '../model/execution.ts'
import type { LogReading, StepOutput } from '../model/reading.ts'
import type { Job } from '../model/run.ts'
import { buildExecution, type Readings } from './execution.ts'
import { hasStandingFailure, plainFailure } from './results.ts'

export interface LocalReadings extends Omit<Readings, 'log' | 'annotations'> {
  /** `named` is false for a file that was merely found in a folder. */
  logs: { path: string; named: boolean; log: LogReading }[]
}

/** Output with no runner's verdict has ended well if its test tools got to their summaries. */
function settle(section: StepOutput): StepOutput {
  const { ending, sessions, outage, buildError, testAttempts } = section
  const failing = new Set(testAttempts.filter(item => item.status === 'failed').map(item => item.session))
  const finished =
    sessions.length > 0 && sessions.every(session => session.finished && (session.passed || failing.has(session)))
  return ending === 'open' &&
    finished &&
    !outage &&
    !buildError &&
    !section.otherFailure &&
    !hasStandingFailure(testAttempts)
    ? { ...section, ending: 'ok' }
    : section
}

const saysAnything = ({ shape, sections }: LogReading): boolean =>
  shape !== 'plain' ||
  sections.some(item => item.ending !== 'open' || item.sessions.length > 0 || item.outage || item.buildError)

/** Local files have no job record: their own text gives the steps and the conclusion. */
export function buildLocalExecution(
  job: Pick<Job, 'id' | 'name' | 'attempt'>,
  readings: LocalReadings,
  hostPatterns: readonly RegExp[]
): { execution: Execution; gaps: Gap[] } {
  const logs = readings.logs.filter(({ log, named }) => named || saysAnything(log))
  const gaps = logs.flatMap(({ path, log }): Gap[] => {
    if (log.shape === 'cut') return [{ what: path, why: 'it stops before the end of its job' }]
    return saysAnything(log) ? [] : [{ what: path, why: 'it holds no test results and does not say how it ended' }]
  })
  const sections = logs.flatMap(({ log }) => log.sections.map(settle))
  const main = logs.find(({ log }) => log.runner) ?? logs[0]
  const log = main && { ...main.log, sections }
  const incomplete = readings.lostReports || readings.reports.some(report => report.cut)
  const ended = sections.filter(({ ending }) => ending !== 'ok')
  const reportsFail = readings.reports.some(report => hasStandingFailure(report.testAttempts))
  const hasResults =
    sections.some(item => item.sessions.length > 0) ||
    readings.reports.some(
      item =>
        item.testAttempts.length > 0 ||
        item.sessions.some(session => session.unnamedPasses + (session.unnamedSkips ?? 0) > 0)
    )
  const vouched = logs.some(item => item.log.shape === 'whole')
  const green = ended.length === 0 && !incomplete && (vouched || (hasResults && !reportsFail))
  const times = sections.flatMap(({ startedAt, endedAt }) => [startedAt ?? [], endedAt ?? []].flat())
  const [startedAt = 0, completedAt = 0] = [times[0], times.at(-1)]
  const conclusion = green ? 'success' : ended.some(({ ending }) => ending === 'cancelled') ? 'cancelled' : 'failure'
  const record: Job = {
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
  const execution = buildExecution(record, { ...readings, log, annotations: [] }, hostPatterns)
  const steps = sections
    .filter(({ title }) => title)
    .map(item => ({ name: item.title, conclusion: item.ending === 'ok' ? 'success' : 'failure' }))
  // Where a log just stops, nothing shows that its step failed.
  const unended = new Set(ended.filter(({ ending }) => ending === 'open').map(({ errorLines }) => errorLines))
  const causes = execution.causes.map((cause): Cause =>
    cause.kind === 'step' && unended.has(cause.failure) ? { ...cause, kind: 'unread' } : cause
  )
  if (!green && !hasResults && logs.length === 0 && !incomplete)
    causes.splice(0, 1, { kind: 'unread', step: '', failure: plainFailure('The files hold no tests.') })
  return { execution: { ...execution, steps, causes }, gaps }
}
