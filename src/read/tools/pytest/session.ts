import { sumOf } from '../../../model/collections.ts'
import type { TestSession, Failure, Status, TestAttempt } from '../../../model/tests.ts'
import { describe } from '../../console/describe.ts'
import { detach } from '../../console/lines.ts'
import type { Output } from '../../console/output.ts'
import type { Counts } from './counts.ts'
import { failureOf, keyOf } from './failures.ts'
import { newTraceback, tracebacksByTest, type Traceback } from './tracebacks.ts'

const statusOf = (outcome: string): Status =>
  outcome === 'PASSED' || outcome === 'XPASS'
    ? 'passed'
    : outcome === 'SKIPPED' || outcome === 'XFAIL'
      ? 'skipped'
      : 'failed'

const isRetried = (outcome: string): boolean => outcome === 'RERUN' || outcome === 'RETRY'

const UNNAMED = '(tests that pytest did not name)'

/** The failure of a test whose traceback pytest prints only at the end. */
const NOT_YET_SHOWN = describe('failure', [])

/** A failure's line in the short summary, with the further lines of its message. */
export interface SummaryEntry {
  lines: string[]
  /** Whether pytest cut the message to the terminal's width. */
  cut: boolean
}

interface FailedTest {
  /** Each failed attempt, and each pass that followed one. */
  attempts: { outcome: string; recorded: TestAttempt | undefined }[]
  summaries: SummaryEntry[]
  /** Whether a subtest or the tear-down failed, which leaves the test itself among pytest's passes. */
  failedInPart?: boolean
  /** Whether pytest named the test itself as failed. */
  failedAsWhole?: boolean
}

/** How many of the failures and errors that the closing line counts are named in one part of the output. */
type Named = Record<'failed' | 'errors', number>
const noneNamed = (): Named => ({ failed: 0, errors: 0 })

/** One pytest session. A failure is named in up to three places: its progress line, its traceback and the summary. */
export class PytestSession {
  readonly session: TestSession
  /** Whether the latest progress line shows that the last test has a result. */
  reachedEnd = false
  /** Whether it has begun to show what its failed tests printed. */
  showsOutput = false
  private readonly failed = new Map<string, FailedTest>()
  private readonly tracebacks: Traceback[] = []
  private readonly named = { progress: noneNamed(), tracebacks: noneNamed(), summary: noneNamed() }
  private namedPasses = 0
  /** How many tests pytest said it would run, and how many of them have no result. */
  private collected: number | undefined
  private left: number | undefined
  /** Whether it is certain that every test and subtest ran. */
  private ranAll = false
  private hasFailedSubtests = false
  private stopped: 'at-failure' | 'aborted' | undefined

  constructor(
    private readonly output: Output,
    /** Whether its first lines were printed, as they are unless it is quiet. */
    readonly hasHeader: boolean
  ) {
    this.session = output.begin('pytest')
  }

  get hasFailures(): boolean {
    return this.failed.size > 0 || this.tracebacks.length > 0
  }

  collect(tests: number): void {
    this.session.unrun = this.collected = tests
  }

  /** A result in a progress line. The outcome of a failed subtest is `SUBFAILED`. */
  result(nodeId: string, outcome: string, durationMs?: number, failure?: Failure): void {
    if (outcome !== 'PASSED') this.countNamed(this.named.progress, outcome)
    this.record(nodeId, outcome, durationMs, failure)
  }

  /** Returns the list to fill with the traceback's lines. */
  traceback(heading: string, isRerun: boolean): string[] {
    const traceback = newTraceback(heading, isRerun)
    if (!isRerun) this.countNamed(this.named.tracebacks, traceback.phase === 'call' ? 'FAILED' : 'ERROR')
    this.tracebacks.push(traceback)
    return traceback.lines
  }

  summarise(outcome: string, nodeId: string, entry: SummaryEntry): void {
    this.countNamed(this.named.summary, outcome)
    if (!this.failed.get(nodeId)?.attempts.some(attempt => attempt.outcome === outcome)) this.record(nodeId, outcome)
    this.failed.get(nodeId)?.summaries.push(entry)
  }

  /** pytest says that it stops: at a failure, or else for an exit, an interrupt or an error of its own. */
  stop(atFailure: boolean): void {
    this.stopped = atFailure ? (this.stopped ?? 'at-failure') : 'aborted'
    if (this.session.finished) this.applyStop()
  }

  /** `counts` are those of the closing line, if the session got that far. */
  finish(counts?: Counts): void {
    this.attachTracebacks()
    if (!counts) return
    const { session } = this
    const tests = [...this.failed.values()]
    const unloadedFiles = [...this.failed.keys()].filter(nodeId => !nodeId.includes('::')).length
    const broken = counts.failed + counts.errors + counts.unknown
    this.countUnnamedFailures(counts)
    const countedTwice = tests.filter(({ failedInPart, failedAsWhole }) => failedInPart && !failedAsWhole).length
    const unnamedPasses = counts.passed - (this.namedPasses || countedTwice)
    if (unnamedPasses > 0)
      Object.assign(session, { namesPasses: false, unnamedPasses: session.unnamedPasses + unnamedPasses })
    const ended = counts.passed + counts.unexpectedPasses + counts.skipped + broken - unloadedFiles
    // Plug-ins may drop collected tests without counting them, so a progress of 100% is trusted over the counts.
    this.left = this.reachedEnd ? 0 : this.collected && Math.max(0, this.collected - ended)
    // Tear-downs and files that are skipped whole add to the counts.
    const countsAreExact = counts.errors + counts.skipped === 0 && this.collected !== 0
    this.ranAll = this.left === 0 && (this.reachedEnd || countsAreExact) && !this.hasFailedSubtests
    Object.assign(session, {
      finished: true,
      passed: broken === 0 && !counts.listedOnly && ended + counts.deselected > 0,
      unnamedSkips: Math.max(0, counts.skipped - session.skipped) || undefined,
      skipped: counts.skipped + counts.deselected,
      // pytest leaves its loop over the tests only after a failure, or with a notice that it stops.
      unrun: broken === 0 || counts.listedOnly ? 0 : (this.left ?? 0),
      filter: counts.deselected > 0 ? `${counts.deselected} deselected` : undefined
    })
    if (unloadedFiles > 0) session.stoppedEarly = true
    this.applyStop()
    this.separateClearedErrors()
  }

  /**
   * Finishes this session with a later closing line. What looked like a new session was the output of one of its tests.
   */
  endedWith(rest: TestSession): void {
    Object.assign(this.session, { finished: true, passed: rest.passed, unrun: 0 })
    for (const { attempts } of this.failed.values())
      for (const { outcome, recorded } of attempts)
        if (recorded && outcome === 'INTERRUPTED')
          Object.assign(recorded, { status: 'skipped', failure: undefined, counted: false })
  }

  private countNamed(named: Named, outcome: string): void {
    if (statusOf(outcome) === 'failed' && !isRetried(outcome)) named[outcome === 'ERROR' ? 'errors' : 'failed']++
  }

  private record(nodeId: string, outcome: string, durationMs?: number, failure?: Failure): void {
    const status = statusOf(outcome)
    let test = this.output.kept.failedNames.has(nodeId) ? this.failed.get(nodeId) : undefined
    const last = test?.attempts.at(-1)?.outcome
    if (outcome === 'PASSED') this.namedPasses++
    if (status === 'failed' && !test) this.failed.set(detach(nodeId), (test = { attempts: [], summaries: [] }))
    if (test && outcome === 'FAILED') test.failedAsWhole = true
    if (test && outcome === 'SUBFAILED') test.failedInPart = this.hasFailedSubtests = true
    // A retry is announced as such. What else follows a failure is the same attempt's tear-down or another subtest.
    const isSameAttempt = last === 'SUBFAILED' || (last === 'FAILED' && outcome !== 'FAILED')
    if (isSameAttempt && !isRetried(outcome)) return
    if (!isRetried(outcome) && this.session.unrun > 0) this.session.unrun--
    if (status === 'passed' && !test) return void this.output.pass(this.session, nodeId, durationMs, keyOf)
    const shown = failure ?? (status === 'failed' ? NOT_YET_SHOWN : undefined)
    const recorded = this.output.record(this.session, nodeId, status, durationMs, shown, keyOf)
    test?.attempts.push({ outcome: detach(outcome), recorded })
  }

  /** With `--tb=no` and no summary, or under a word of a plug-in, pytest only counts a failure. */
  private countUnnamedFailures({ failed, errors, unknown }: Counts): void {
    const mostNamed = (kind: keyof Named): number => Math.max(...Object.values(this.named).map(named => named[kind]))
    const unnamed = sumOf([failed + unknown - mostNamed('failed'), errors - mostNamed('errors')], rest =>
      Math.max(0, rest)
    )
    if (unnamed === 0) return
    this.session.unnamedFailures = unnamed
    this.output.record(this.session, UNNAMED, 'failed', undefined, describe('failure', []))
  }

  private applyStop(): void {
    const { session, stopped } = this
    if (!stopped) return
    session.unrun = this.left ?? 0
    if (stopped === 'aborted') session.passed = false
    // A stop at the very last test leaves nothing out.
    if (!this.ranAll || stopped === 'aborted') session.stoppedEarly = true
  }

  /** An error in the tear-down of an attempt that was retried fails the session, even if the retry passes. */
  private separateClearedErrors(): void {
    let repeated: TestSession | undefined
    for (const { attempts } of this.failed.values()) {
      const outcomes = attempts.map(({ outcome }) => outcome).join(' ')
      if (!/(?:RERUN|RETRY) ERROR.* PASSED$/.test(outcomes)) continue
      const { scope, finished, invocation, seed } = this.session
      repeated ??= Object.assign(this.output.begin('pytest'), { scope, finished, invocation, seed, repeated: true })
      for (const { recorded } of attempts) if (recorded) recorded.session = repeated
    }
  }

  private attachTracebacks(): void {
    const byTest = tracebacksByTest(this.tracebacks, [...this.failed.keys()])
    for (const [nodeId, tracebacks] of byTest) {
      if (!this.failed.has(nodeId)) this.record(nodeId, tracebacks[0]?.subtest ? 'SUBFAILED' : 'FAILED')
    }
    for (const [nodeId, test] of this.failed) {
      const all = byTest.get(nodeId) ?? []
      const final = all.filter(({ phase }) => phase !== 'rerun')
      const failure = describeTest(nodeId, final.length > 0 ? final : all.slice(-1), test.summaries)
      if (final.length > 0 && final.every(({ phase }) => phase === 'teardown')) test.failedInPart = true
      if (final.some(({ phase, subtest }) => phase === 'call' && !subtest)) test.failedAsWhole = true
      for (const { recorded } of test.attempts) if (recorded?.failure === NOT_YET_SHOWN) recorded.failure = failure
    }
  }
}

function describeTest(nodeId: string, tracebacks: Traceback[], summaries: SummaryEntry[]): Failure {
  const failure = failureOf(tracebacks.length > 0 ? tracebacks : summaries, !nodeId.includes('::'))
  // A message that was cut short may differ from the base's in the missing part, so it is shown but not compared.
  if (tracebacks.length === 0 && summaries.some(({ cut }) => cut)) return { ...failure, message: '' }
  return tracebacks.length > 0 && tracebacks.every(({ phase }) => phase === 'setup')
    ? { ...failure, inSetUp: true }
    : failure
}
