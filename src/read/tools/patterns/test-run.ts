import type { FailureKind, Harness } from '../../../model/tests.ts'
import { gather, interrupted, type InFlight } from '../../console/in-flight.ts'
import { detach } from '../../console/lines.ts'
import type { Output, OutputEnd, RunningTest } from '../../console/output.ts'
import type { Shortcut } from '../../console/shortcut.ts'
import type { Counts } from './counts.ts'
import { Results, type ResultStyle } from './results.ts'
import type { Summary } from './summary.ts'
import type { FailedTest } from './groups.ts'
import type { Stamp } from '../../console/stamps.ts'

/** Takes a line and returns true, or returns false to end its turn. */
export type Follower = (text: string) => boolean

/** Which lines belong to a block. A function also gets the block's lines so far. */
export type Block = RegExp | ((text: string, lines: string[]) => boolean)

const ENDS_AT_FAILURE = /^[.*FEsx]*[FE]$/
const LINES_AFTER_MARKS = 6

/** What the rules of a grammar act on: the run of the tool that is under way, or else its latest. */
export class TestRun {
  /** Whether a run has begun and has not reached its summary. */
  active = false
  /** Sees each line before the rules do, until it declines one. */
  follower: Follower | undefined
  /** Sees the lines that no rule takes, such as the output of a test. It returns true to keep the reader awake. */
  onOtherLine: ((text: string) => boolean) | undefined
  /** How the next lines can be taken faster, while they are the common ones. */
  shortcut: (() => Shortcut | undefined) | undefined
  /** Called when the output ends, to record what the rules still hold. */
  onClose: ((end: OutputEnd) => void) | undefined
  stamp: Stamp = ''
  readonly running = new Map<string, InFlight>()
  /** The latest run. It stays open to further details until the next begins. */
  latest: Results | undefined
  /** The latest run that has ended with failures. */
  lastFailed: Results | undefined
  private passedRuns = 0
  private readonly failedBefore = new Set<string>()

  constructor(
    readonly harness: Harness,
    private readonly style: ResultStyle,
    readonly output: Output
  ) {}

  /** The results of the run under way, which begins if there is none. */
  get results(): Results {
    return this.active && this.latest ? this.latest : this.begin()
  }

  /** Whether a run is under way, with no test running and no block of lines open. */
  get isBetweenTests(): boolean {
    return this.active && !this.follower && this.running.size === 0
  }

  /** The step's script and variables. Until the output ends, only the script's first line is known. */
  get command(): string {
    return this.output.command || this.output.place.source
  }

  /** Whether the step's script, or a package script that was echoed in the latest lines, has this program. */
  wasStartedAs(program: string): boolean {
    const word = new RegExp(`(?:^|[\\s/])${program}(?:\\s|$)`)
    return word.test(this.command) || this.output.tail.since().some(line => /^[>$] /.test(line) && word.test(line))
  }

  /** The line before the one that is being read. */
  get previousLine(): string {
    const { tail } = this.output
    return tail.count < 2 ? '' : (tail.since(tail.count - 2)[0] ?? '')
  }

  /** Begins a run. The label says what it runs, such as a package, and is the same in every attempt of the job. */
  begin(label = ''): Results {
    this.close({ kind: 'crash', stamp: this.stamp, elapsedMs: undefined })
    this.active = true
    // A run after a failed one may be its retry. A run after a passed one has other tests.
    const scope = label || (this.passedRuns > 0 ? `run ${this.passedRuns + 1}` : '')
    return (this.latest = new Results(this.harness, this.style, this.output, scope, this.failedBefore))
  }

  /** Begins a run unless one is under way, as when the log lacks the tool's first lines. */
  ensureBegun(label = ''): void {
    if (!this.active) this.begin(label)
  }

  /** Notes what the tool says of the run, before or after its summary. */
  note(summary: Summary): void {
    if (this.latest) Object.assign(this.latest.summary, summary)
  }

  /** For a tool that prints a mark for each test, and its failures after them: notes whether the last mark is a failure's. */
  noteLastMark(): void {
    const { tail } = this.output
    if (tail.since(tail.count - LINES_AFTER_MARKS).some(line => ENDS_AT_FAILURE.test(line)))
      this.results.summary.endsAtFailure = true
  }

  /** Adds to the run's counts, for a tool that prints several. */
  count(counts: Partial<Counts>): void {
    const { summary } = this.results
    for (const kind of ['passed', 'failed', 'skipped', 'unknown'] as const)
      summary[kind] = (summary[kind] ?? 0) + (counts[kind] ?? 0)
  }

  finish(summary: Summary = {}): void {
    const { results } = this
    this.note(summary)
    results.setFinished(true)
    this.running.clear()
    this.active = this.output.inTest = false
  }

  /** Adds to the latest run even if it has reached its summary. */
  amend(add: () => void): void {
    const wasFinished = this.latest?.finished
    this.resume()
    add()
    if (wasFinished) this.finish()
  }

  /** Goes on with the latest run, for a tool that prints results after its counts. */
  resume(): void {
    if (!this.latest) return
    this.latest.setFinished(false)
    this.active = true
  }

  start(name: string): void {
    this.ensureBegun()
    this.running.set(name, { name, stamp: this.stamp, from: this.output.tail.count })
    this.output.inTest = true
  }

  pass(name: string, durationMs?: number): void {
    this.results.pass(name, durationMs)
    this.stop(name)
  }

  skip(name: string): void {
    this.results.add(name, 'skipped')
    this.stop(name)
  }

  /** A failure that the tool names several times, as in a list and again above its details, is one failure. */
  fail(name: string, kind: FailureKind = 'failure', durationMs?: number): FailedTest {
    const { results } = this
    this.stop(name)
    return results.failureOf(name) ?? results.addFailure(name, kind, durationMs)
  }

  /** Fails a hook that is no test. One that runs before tests keeps them from running. */
  failHook(name: string, inTearDown: boolean): FailedTest {
    return Object.assign(this.fail(name, 'not-started'), { inTearDown })
  }

  /**
   * The line that is being read tells of an error outside any test, and so do those that follow while they match
   * `block`. They are left unclaimed, as they explain the step's failure. A rule returns this result.
   */
  errorOutsideTests(block?: RegExp): false {
    const { signs, tail } = this.output
    const { frame, source } = this.style.failures ?? {}
    this.note({ failedOtherwise: true })
    signs.noteError(tail.since(tail.count - 1)[0] ?? '')
    if (!block) return false
    const { onOtherLine } = this
    const note = (text: string): boolean => {
      if (!block.test(text)) this.onOtherLine = onOtherLine
      else if (/\w/.test(text) && !frame?.test(text) && !source?.test(text)) signs.noteError(text)
      return true
    }
    // `onOtherLine` is first called with the current line, which is already noted, so `note` starts with the next.
    this.onOtherLine = () => Boolean((this.onOtherLine = note))
    return false
  }

  /** The block of lines that follows says why the test failed. */
  detail(failure: FailedTest, block: Block): void {
    failure.details++
    this.collect(failure.lines, block)
  }

  collect(lines: string[], block: Block): void {
    const from = lines.length
    this.follower = text => {
      const belongs = block instanceof RegExp ? block.test(text) : block(text, from === 0 ? lines : lines.slice(from))
      if (belongs) gather(lines, text)
      return belongs
    }
  }

  /** The block of lines that follows is the tool's, and says nothing new. */
  ignore(block: RegExp): void {
    this.follower = text => block.test(text)
  }

  inFlight(): RunningTest[] {
    const session = this.latest?.session
    return session ? [...this.running.keys()].map(name => ({ name, session })) : []
  }

  /** Fails the tests that are running, because their program has ended. */
  interrupt(end: OutputEnd): void {
    for (const test of [...this.running.values()]) {
      const failure = interrupted(this.output, test, end)
      this.fail(detach(test.name), failure.kind).described = failure
    }
  }

  close(end: OutputEnd): void {
    const { latest } = this
    if (!latest) return
    if (end.kind) this.interrupt(end)
    if (latest.settle()) this.passedRuns++
    else if (latest.failures.length > 0) this.lastFailed = latest
    for (const { attempt } of latest.failures) this.failedBefore.add(attempt.name)
    this.running.clear()
    this.latest = undefined
    this.active = this.output.inTest = false
  }

  private stop(name: string): void {
    if (this.running.size === 0) return
    this.running.delete(name)
    this.output.inTest = this.running.size > 0
  }
}
