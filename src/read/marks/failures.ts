import type { Failure, TestAttempt, TestSession } from '../../model/tests.ts'
import { describe } from '../console/describe.ts'
import type { Output } from '../console/output.ts'
import { toolNamed, traitsOf } from '../tools/index.ts'
import { leadsFirst } from './mark.ts'
import type { Part, Report } from './parts.ts'

/** A test program that was cut short. */
export interface Interrupted {
  report: Report
  session: TestSession
  attempts: TestAttempt[]
  /** How many tests it had left by its own count. */
  announced: number
}

export interface Applied {
  interruptions: Interrupted[]
  /** The tests and entries that were stopped. */
  hung: TestAttempt[]
  /** A stop that belongs to no test. */
  hangOfStep?: Failure
  /** The last stack that was only looked at, for a step that a time limit then ended. */
  lastStack?: string
}

/** A test that was running when its program ended. One that had failed by itself keeps that failure. */
const wasCutShort = ({ failure }: TestAttempt): boolean =>
  failure?.kind === 'crash' || failure?.kind === 'timeout' || failure?.kind === 'cut-off'

/** A reader that has only a stack to go by gives a test's file and function, and not its class or parameters. */
function mayBe(guess: string, test: string): boolean {
  const path = test.replace(/\[.*/s, '').split('::')
  return guess === test || (path.length > 1 && guess.endsWith(`::${path.at(-1)}`) && guess.split('::').length === 2)
}

/** The message is that of any timeout, as the signal that ended the test says nothing about it. */
function hangOf({ idleMs = 0 }: Report, stack: string[], earlier?: Failure): Failure {
  const { location, excerpt = '' } = earlier ?? {}
  const shown = excerpt.split('\n').filter(line => !/^(?:exit code \d+|Subprocess \w+)$/.test(line))
  const stall = { idleMs, elapsedMs: idleMs }
  return {
    ...describe('timeout', [], { reason: 'Timeout', shown }),
    location,
    stall,
    stack: leadsFirst(stack).join('\n')
  }
}

/** Applies the marks of one part to the results that were read from it. */
class Amender {
  readonly result: Applied = { interruptions: [], hung: [] }
  private readonly handled = new Set<TestAttempt | TestSession | Report>()
  private readonly cutShort: TestAttempt[]
  private readonly sessionsOfStops = new Map<Report, TestSession>()

  constructor(private readonly output: Output) {
    this.cutShort = output.testAttempts.filter(wasCutShort)
  }

  interrupt(report: Report, stop: Report | undefined): void {
    const { test, left } = report
    const session = this.sessionOf(report)
    if (!session) return
    this.handled.add(session)
    const attempts = this.output.testAttempts.filter(attempt => attempt.session === session)
    this.result.interruptions.push({ report, session, attempts, announced: session.unrun })
    Object.assign(session, { passed: false, stoppedEarly: true, unrun: Math.max(session.unrun, left ?? 0) })
    if (test === undefined) return void stop?.stack.unshift(...report.stack)
    // A test that ends its program in its tear-down has already been printed as passed.
    const seen =
      attempts.findLast(attempt => wasCutShort(attempt) && mayBe(attempt.name, test)) ??
      attempts.slice(-1).find(({ name, status }) => name === test && status === 'passed')
    const hadFailed = seen?.failure !== undefined
    const failure =
      stop && !this.handled.has(stop)
        ? hangOf(stop, [...report.stack, ...stop.stack], seen?.failure)
        : (seen?.failure ?? describe('crash', []))
    const key = toolNamed(session.harness)?.launcher?.keyOf?.(test) ?? test
    if (seen) Object.assign(seen, { name: test, key, status: 'failed', failure })
    const attempt = seen ?? this.addFailure(session, test, failure)
    for (const item of [attempt, stop]) if (item) this.handled.add(item)
    if (attempt && stop) this.result.hung.push(attempt)
    // The entry died with its test, which now stands for it.
    const entry = this.entryNamed(session.entry)
    if (entry && !hadFailed) Object.assign(entry, { failure: undefined, counted: false })
  }

  /** The console shows a test that hung in a worker as a crash, or under the name of its package, or not at all. */
  hang(report: Report, stop: Report): void {
    const { tool = '', entry, test, standIn } = report
    if (test === undefined) return
    const { output, handled } = this
    const fits = (session: TestSession): boolean => session.harness === tool && session.entry === entry
    const open = output.testAttempts.filter(
      attempt => attempt.failure && fits(attempt.session) && !handled.has(attempt)
    )
    const named = open.find(
      attempt => attempt.name === test && (wasCutShort(attempt) || attempt.failure?.message === '')
    )
    const replaced = named ? undefined : open.findLast(({ name }) => name === standIn)
    const failure = hangOf(stop, [...report.stack, ...stop.stack], named?.failure)
    const keyOf = toolNamed(tool)?.workers?.keyOf
    let attempt = named ?? replaced
    if (!attempt) {
      const session =
        this.sessionsOfStops.get(stop) ??
        output.sessions.find(other => fits(other) && !other.finished) ??
        output.begin(tool)
      if (session.unrun > 0) session.unrun--
      attempt = output.record(session, test, 'failed', undefined, failure, keyOf)
    }
    if (!attempt) return
    Object.assign(attempt, named ? { failure } : { name: test, key: keyOf?.(test) ?? test, failure })
    if (!named) Object.assign(attempt.session, { passed: false, stoppedEarly: true })
    this.sessionsOfStops.set(stop, attempt.session)
    handled.add(attempt).add(stop)
    this.cutShort.push(attempt)
    this.result.hung.push(attempt)
  }

  addUnnamedFailure({ test }: Report): void {
    const { session } = this.result.interruptions.at(-1) ?? {}
    const reason = 'It failed, and its program ended before it said why.'
    if (!session || test === undefined) return
    this.addFailure(session, test, describe('failure', [], { reason }))
    if (session.unnamedFailures) session.unnamedFailures--
  }

  /** A stop of a program that cannot be resumed falls on the test in flight, or else its entry, or else the step. */
  stop(report: Report): void {
    if (this.handled.has(report)) return
    const attempt = this.attemptFor(report, true)
    if (!attempt) return void (this.result.hangOfStep = hangOf(report, report.stack))
    this.handled.add(attempt)
    this.result.hung.push(attempt)
    attempt.failure = hangOf(report, report.stack, attempt.failure)
  }

  /** A test that had stalled has hung, whatever result it then printed. */
  wake(report: Report): void {
    const { test, entry } = report
    const attempt = this.output.testAttempts.findLast(({ name, session }) =>
      test === undefined ? name === entry : name === test && session.entry === entry
    )
    if (!attempt) return void (this.result.hangOfStep = hangOf(report, report.stack))
    Object.assign(attempt, { status: 'failed', failure: hangOf(report, report.stack, attempt.failure) })
    attempt.session.passed = false
    this.result.hung.push(attempt)
  }

  /** A stack that was only looked at goes with the test, if something else ended it later. */
  look(report: Report): void {
    const attempt = this.attemptFor(report, false)
    const stack = report.stack.join('\n')
    if (attempt?.failure) attempt.failure = { stack, ...attempt.failure }
  }

  private sessionOf({ tool, entry, test = '' }: Report): TestSession | undefined {
    const fits = (session: TestSession): boolean =>
      session.harness === tool && session.entry === entry && !this.handled.has(session)
    const named = this.cutShort.find(({ name, session }) => fits(session) && mayBe(name, test))
    return named?.session ?? this.output.sessions.find(session => fits(session) && !session.finished)
  }

  private attemptFor({ test, entry }: Report, wasStopped: boolean): TestAttempt | undefined {
    const open = this.cutShort.filter(
      attempt => attempt.session.entry === entry && !(wasStopped && this.handled.has(attempt))
    )
    if (test !== undefined) return open.find(({ name }) => name === test)
    // The test may not have been named until its program ended.
    if (entry === undefined) return wasStopped ? undefined : open.findLast(({ failure }) => failure?.kind !== 'crash')
    return open[0] ?? this.entryNamed(entry, wasStopped)
  }

  private entryNamed(entry: string | undefined, evenIfPlainFailure = true): TestAttempt | undefined {
    return (evenIfPlainFailure ? this.output.testAttempts : this.cutShort).find(
      attempt =>
        attempt.name === entry &&
        attempt.failure &&
        traitsOf(attempt.session).runsPrograms &&
        !this.handled.has(attempt)
    )
  }

  private addFailure(session: TestSession, test: string, failure: Failure): TestAttempt | undefined {
    return this.output.record(session, test, 'failed', undefined, failure, toolNamed(session.harness)?.launcher?.keyOf)
  }
}

export function applyReports({ output, reports }: Part): Applied {
  if (reports.length === 0) return { interruptions: [], hung: [] }
  const amender = new Amender(output)
  // A step may call `run` more than once, and each call counts from 1, so an id means the latest mark with it.
  const stalls = new Map<number | undefined, Report>()
  const stops = new Set<Report>()
  for (const report of reports) {
    const stall = stalls.get(report.id)
    if (report.kind === 'stalled') stalls.set(report.id, report)
    else if (report.kind === 'stopped' && stall) stops.add(stall)
    else if (report.kind === 'woke' && stall) amender.wake(stall)
    else if (report.kind === 'hung' && stall && stops.has(stall)) amender.hang(report, stall)
    else if (report.kind === 'failed') amender.addUnnamedFailure(report)
    else if (report.kind === 'interrupted') {
      amender.interrupt(report, stall && stops.has(stall) ? stall : undefined)
      stalls.delete(report.id)
    }
  }
  for (const stop of stops) amender.stop(stop)
  for (const report of reports.toReversed()) if (report.kind === 'stalled' && !stops.has(report)) amender.look(report)
  amender.result.lastStack = reports.findLast(({ kind }) => kind === 'stalled')?.stack.join('\n')
  return amender.result
}
