import { refusePast } from '../../text/errors.ts'
import { sumOf } from '../../model/collections.ts'
import { LIMITS } from '../../model/limits.ts'
import { PackedPasses } from '../../model/packed-passes.ts'
import { redact } from '../../text/redact.ts'
import type { Failure, Harness, Stall, Status, TestAttempt, TestResults, TestSession } from '../../model/tests.ts'
import { gather } from './gather.ts'
import { detach } from './lines.ts'
import { Tail } from './tail.ts'
import { ToolReaders } from './tool-readers.ts'
import type * as formats from './console-format.ts'
import type { OutputEnd } from './console-format.ts'
import { KeptResults } from './kept-results.ts'
import type { Shortcut, SkippedLines } from './shortcut.ts'
import { FailureSigns, SIGN_HINT } from './failure-signs.ts'
import { LinesOutsideTests } from './other-lines.ts'
import { newSession, type ResultSource } from './session.ts'
import { msBetween, type Stamp } from './stamps.ts'

export { consoleFormats, type OutputEnd } from './console-format.ts'
export { KeptResults }
export type ConsoleFormat = formats.ConsoleFormat<Output>
export type ConsoleFormats = formats.ConsoleFormats<Output>
export type ConsoleReader = formats.ConsoleReader<Output>
export type RunningTest = formats.RunningTest<Output>

const ERROR_WORDS = new RegExp(`undefined|multiple def|no rule|${SIGN_HINT.source}`, 'i')

/** The output of one step or one entry. It hands each line to the readers of the tools that it has seen. */
export class Output implements TestResults {
  testAttempts: TestAttempt[] = []
  readonly sessions: TestSession[] = []
  readonly tail = new Tail()
  readonly signs = new FailureSigns()
  readonly otherLines = new LinesOutsideTests(this.tail)
  /** Where a tool failed without giving a result, such as the file that it crashed in. It is only shown. */
  readonly mentionedTests: string[] = []
  /** Whether a test is running. A compiler error that it prints is then no build error. */
  inTest = false
  /** Whether the last line that no tool claimed holds a word that errors have. Most lines need no closer look. */
  mayBeError = false
  /** The step's script and variables, once the output is being closed. They may hold an option to stop early. */
  command = ''
  /** The container that prints the lines to come, if its prefix has been taken off them. */
  task = ''
  private readonly readers: ToolReaders<Output>
  private readonly configured: ConsoleReader | undefined
  /** The lines of an entry that no tool claimed and that may be errors. */
  private readonly errorLines: string[] = []
  /** The test program that this output started last. The sessions of its entries are among `sessions` too. */
  private newest: TestSession | undefined

  constructor(
    readonly place: ResultSource,
    readonly kept: KeptResults,
    readonly formats: ConsoleFormats
  ) {
    this.readers = new ToolReaders<Output>(this)
    this.configured = formats.openConfigured?.(this)
  }

  /** Returns true if a tool claimed the line. */
  read(line: string, stamp: Stamp): boolean {
    const text = this.readers.select(line, this.task)
    this.tail.add(text, stamp)
    const claimed =
      this.readers.read(text, stamp) ||
      this.configured?.read(text, stamp) ||
      (!this.inTest && this.readUnclaimed(text, stamp))
    if (claimed) this.otherLines.noteClaimed(1, this.newest)
    else this.otherLines.noteUnclaimed()
    return claimed
  }

  /** Whether no tool is at work. A configured harness may print any line at any time. */
  get idle(): boolean {
    return !this.inTest && !this.configured && this.readers.idle
  }

  shortcut(): Shortcut | undefined {
    const shortcut = this.readers.shortcut()
    const skipped = (lines: SkippedLines): void => {
      shortcut?.skipped?.(lines)
      this.tail.addSkipped(lines)
      this.otherLines.noteClaimed(lines.count, this.newest)
    }
    return shortcut && { ...shortcut, skipped }
  }

  private readUnclaimed(line: string, stamp: Stamp): boolean {
    const unlabelled = this.readers.selectNewTask(line)
    if (unlabelled !== undefined && this.readers.read(unlabelled, stamp)) return true
    this.mayBeError = ERROR_WORDS.test(line)
    if (this.mayBeError) this.signs.read(unlabelled ?? line, this.tail.count, this.sessions.at(-1))
    if (this.mayBeError && this.place.entry !== undefined) gather(this.errorLines, line)
    return false
  }

  /** An entry's error lines, if its tail no longer holds all that it printed. */
  errorsBeyondTail(): string[] {
    return this.tail.hasDroppedLines ? this.errorLines : []
  }

  /** The tests that are running now. Those that have finished are in `testAttempts`. */
  inFlight(): RunningTest[] {
    return this.readers.inFlight()
  }

  /** Takes over what a failed entry, or a program that was started again, printed beside its tests. */
  includeOtherOutput(inner: Output): void {
    this.signs.include(inner.signs)
    this.otherLines.include(inner.otherLines)
  }

  close(end: OutputEnd): void {
    this.readers.close(end)
    this.configured?.close(end)
  }

  /** A part of a run, such as one of its files, has a session too, but is no new test program. */
  begin(harness: Harness, isPart = false): TestSession {
    refusePast(LIMITS.sessionsPerLog, ++this.kept.sessions, 'starts of a test program')
    const session = newSession(harness, this.place)
    // Two packages may each have a test of the same name, so the task is added to the scope. A task that starts with
    // `#` is a build stage.
    if (/^[^#]/.test(this.readers.task)) session.scope += `\n${this.readers.task}`
    this.sessions.push(session)
    if (!isPart) this.newest = session
    return session
  }

  record(
    session: TestSession,
    name: string,
    status: Status,
    durationMs?: number,
    failure?: Failure,
    keyOf?: (name: string) => string
  ): TestAttempt | undefined {
    const { kept } = this
    this.noteResult(session, status)
    if (status === 'skipped') session.skipped++
    if (status === 'failed') {
      refusePast(LIMITS.failuresPerLog, ++kept.failures, 'failures')
    } else if (++kept.passes > kept.namedPasses && !kept.failedNames.has(name)) {
      session.namesPasses = false
      if (status === 'passed') session.unnamedPasses++
      return undefined
    }
    const keptName = kept.sharedNames?.copyOf(name) ?? detach(name)
    const key = keyOf ? keyOf(keptName) : keptName
    if (status === 'failed') kept.failedNames.add(keptName)
    const shown = status === 'failed' ? redact(keptName) : keptName
    const attempt: TestAttempt = { key, name: shown, status, durationMs, failure, session, counted: true }
    this.testAttempts.push(attempt)
    return attempt
  }

  /** Records a pass that its reader will not change later, so that it may be packed. It then has no attempt. */
  pass(
    session: TestSession,
    name: string,
    durationMs?: number,
    keyOf?: (name: string) => string
  ): TestAttempt | undefined {
    const { kept } = this
    const { packing } = kept
    const isNext = packing?.session === session && packing === this.testAttempts.at(-1)
    if (isNext && kept.passes < kept.namedPasses && !kept.failedNames.has(name) && !name.includes('\n')) {
      this.noteResult(session, 'passed')
      kept.passes++
      return void (packing.laterPasses ??= new PackedPasses(keyOf)).add(name, durationMs)
    }
    const attempt = this.record(session, name, 'passed', durationMs, undefined, keyOf)
    if (kept.packsPasses) kept.packBehind(attempt)
    return attempt
  }

  private noteResult(session: TestSession, status: Status): void {
    this.signs.noteResult(session, status)
    this.inTest = false
  }

  /** How long there had been no progress at `end`. Without timestamps, it is the time not spent in finished tests. */
  stall(end: OutputEnd, progressAt = this.tail.lastProgress() ?? ''): Stall | undefined {
    const { elapsedMs } = end
    if (end.stall || elapsedMs === undefined) return end.stall
    const durationsMs = this.testAttempts.flatMap(({ counted, durationMs, laterPasses }) =>
      counted ? [durationMs, ...(laterPasses?.durationsMs ?? [])] : []
    )
    const busyMs = sumOf(durationsMs, ms => ms ?? 0)
    const unaccountedMs = Math.max(0, elapsedMs - busyMs)
    const idleMs = msBetween(progressAt, end.stamp) ?? unaccountedMs
    // Buffered output all arrives at the end, so its timestamps hide the wait. The entry's duration still shows it.
    const buffered = this.place.entry !== undefined && idleMs < 1000 && unaccountedMs * 2 >= elapsedMs
    return { idleMs: buffered ? unaccountedMs : idleMs, elapsedMs }
  }
}
