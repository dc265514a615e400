import type { Execution } from '../../model/execution.ts'
import { stableTitle } from '../../model/logged-step.ts'
import { laneOf } from '../../text/names.ts'
import type { LogReading, ReportReading, StepOutput } from '../../model/reading.ts'
import type { Job } from '../../model/run.ts'
import type { TestAttempt } from '../../model/tests.ts'
import { causesOf, wasStoppedFromOutside, stopOf, type Stop } from './causes.ts'
import { hostOf } from '../../judge/compare/host.ts'
import { isGreen } from '../../judge/facts/jobs.ts'
import { failuresForWantOfGpu, preferCases } from '../../judge/facts/results.ts'
import { hasStandingFailure } from '../../model/standing.ts'
import { traitsOf } from '../../read/tools/index.ts'
import { variantsOfLog } from '../../judge/compare/lanes/variant.ts'
import { loggedStepsOf } from './logged-steps.ts'

/** All that has been read of one job. */
export interface Readings {
  log?: LogReading
  annotations: string[]
  reports: ReportReading[]
  /** An artifact or a report of this job could not be read. */
  lostReports: boolean
}

export const noReadings = (): Readings => ({ annotations: [], reports: [], lostReports: false })

/** A test that was running when its job was stopped has timed out if a time limit stopped it. Otherwise it has no result. */
function attemptsOf(section: StepOutput, stop: Stop | undefined): TestAttempt[] {
  if (!wasStoppedFromOutside(section, stop)) return section.testAttempts
  const inFlight = ({ failure, session }: TestAttempt): boolean =>
    failure?.kind === 'cut-off' ||
    (failure?.kind === 'crash' && !session.finished && session.entry === undefined && !traitsOf(session).runsPrograms)
  if (stop !== 'job-timeout') return section.testAttempts.filter(attempt => !inFlight(attempt))
  return section.testAttempts.map(attempt =>
    attempt.failure && inFlight(attempt) ? { ...attempt, failure: { ...attempt.failure, kind: 'timeout' } } : attempt
  )
}

/** Combines a job's log and its reports into one execution. */
export function buildExecution(job: Job, readings: Readings, hostPatterns: readonly RegExp[]): Execution {
  const { log, reports } = readings
  const sections = log?.sections ?? []
  const stop = stopOf(job, readings.annotations, sections)
  const fromLog = ([] as TestAttempt[]).concat(...sections.map(section => attemptsOf(section, stop)))
  const fromReports = ([] as TestAttempt[]).concat(...reports.map(report => report.testAttempts))
  const loggedFailures = new Set(fromLog.filter(attempt => attempt.failure).map(attempt => attempt.key))
  const reportsFail = hasStandingFailure(
    loggedFailures.size > 0 ? fromReports.filter(attempt => !loggedFailures.has(attempt.key)) : fromReports
  )
  const green = isGreen(job)
  const causes = green ? [] : causesOf(job, sections, stop, reportsFail)
  const all = stop === 'fail-fast' ? [] : preferCases(fromLog, fromReports)
  const sessions = [...sections, ...reports].flatMap(results => results.sessions)
  const gpuless = green ? new Set<TestAttempt>() : failuresForWantOfGpu(all, sessions)
  const [{ failure } = {}] = gpuless
  if (failure)
    causes.push({ kind: 'no-gpu', step: job.steps.find(step => step.conclusion === 'failure')?.name ?? '', failure })
  const allowingNoTests = sections.filter(section => section.allowsNoTests).map(({ title }) => stableTitle(title))
  return {
    id: job.id,
    job: job.name,
    lane: laneOf(job.name),
    attempt: job.attempt,
    url: job.url,
    green,
    startedAt: job.startedAt,
    completedAt: job.completedAt,
    steps: job.steps,
    host: hostOf(job, log, hostPatterns),
    tools: log?.tools ?? {},
    mergeCommit: log?.mergeCommit,
    checkouts: log?.checkouts,
    logRead: log !== undefined,
    incomplete: readings.lostReports || reports.some(report => report.cut),
    causes,
    loggedSteps: log && loggedStepsOf(job, sections),
    // A job of GitHub's always has the runner's marks, so a log without them ends before its first step.
    logCut: log?.shape === 'cut' || (log?.shape === 'plain' && job.steps.length > 0) || undefined,
    variants: log && variantsOfLog(sections),
    stepsAllowingNoTests: allowingNoTests.length > 0 ? allowingNoTests : undefined,
    reproduce: log?.reproduce,
    gpuLabel: log?.gpuLabel,
    selection: log?.selection,
    testAttempts:
      gpuless.size === 0
        ? all
        : all.map(attempt => (gpuless.has(attempt) ? { ...attempt, failure: undefined } : attempt)),
    sessions
  }
}
