import type { Failure, Status } from '../../../model/tests.ts'
import { describe } from '../../console/describe.ts'
import { gather, interrupted, type InFlight } from '../../console/in-flight.ts'
import { detach } from '../../console/lines.ts'
import type { ConsoleFormat, ConsoleReader, Output, OutputEnd, RunningTest } from '../../console/output.ts'
import type { Shortcut } from '../../console/shortcut.ts'
import {
  ALARM,
  ASSERTION,
  CASE_NAME,
  durationIn,
  FRAMING,
  MARKER,
  MARKER_CHARS,
  nameIn,
  OPENS,
  OUTSIDE_SUITES,
  passesInEntry,
  SIGNALLED,
  silentPasses,
  SKIP
} from './lines.ts'
import { GtestSession, type Preamble } from './session.ts'
import { msBetween, type Stamp } from '../../console/stamps.ts'

const EXITED = 'The program exited with code 0 before the test had ended'
/** More programs than this do not print side by side. */
const MOST_OPEN_RUNS = 64

class GtestReader implements ConsoleReader {
  private run: GtestSession | undefined
  private running: InFlight | undefined
  /** The runs that have no closing line yet. Programs that run side by side mix their lines. */
  private open: GtestSession[] = []
  /** Cases that had no result when the next one started. */
  private readonly abandoned = new Map<string, { run: GtestSession; failure: Failure }>()
  private assertions: string[] = []
  /** The suite that is running; undefined while the global environment is set up. */
  private suite: string | undefined = OUTSIDE_SUITES
  /** Whether the last line was a skip that `--gtest_brief` printed. Its reason, if it has one, follows. */
  private afterBriefSkip = false
  private preamble: Preamble
  private countedFailures = 0
  private signalled = ''

  constructor(private readonly output: Output) {
    this.preamble = { startupMs: msBetween(output.tail.stamp(1), output.tail.stamp(0)) }
  }

  read(text: string, stamp: Stamp): boolean {
    MARKER.lastIndex = 0
    if (!MARKER.test(text)) return this.readOther(text)
    const at = MARKER.lastIndex - MARKER_CHARS
    const label = text.slice(MARKER.lastIndex)
    if (at > 0 && this.assertions.length > 0) gather(this.assertions, text.slice(0, at))
    // The markers differ in their fourth character.
    switch (text[at + 3]) {
      case 'U':
        return this.start(nameIn(label), stamp)
      case ' ':
        return this.finish(label, 'passed')
      case 'F':
        return this.finish(label, 'failed')
      case 'S':
        if (!/^\d+ tests?\b/.test(label)) return this.finish(label, 'skipped')
        if (this.run) this.run.session.skipped = Number.parseInt(label)
        return true
      case 'P':
        this.run?.countPasses(Number.parseInt(label))
        return true
      case '=':
        return this.readFrame(label)
      default:
        if (!this.running) this.blameSuite()
        this.suite =
          /^\d+ tests? from ([^\s,]+)/.exec(label)?.[1] ?? (label.includes('set-up') ? undefined : OUTSIDE_SUITES)
        return true
    }
  }

  shortcut(): Shortcut | undefined {
    const { run, output } = this
    if (!run || run.session.finished || this.running || this.assertions.length > 0) return undefined
    let name = ''
    const takeLine = (text: string, from: number, to: number): void => {
      if (text[from] !== '[' || text[from + 1] !== ' ') return
      if (text[from + 2] === 'R') name = text.slice(from + MARKER_CHARS, to)
      else {
        run.start()
        run.pass(name, durationIn(text, to))
      }
    }
    return { pattern: output.place.entry === undefined ? silentPasses : passesInEntry, takeLine }
  }

  inFlight(): RunningTest[] {
    return this.running && this.run ? [{ name: this.running.name, session: this.run.session }] : []
  }

  close(end: OutputEnd): void {
    if (end.cut) return
    // If the exit code is 0 and the program reached its summary, a case with no result has only lost that line.
    const unfinished = new Set(this.open)
    // A program that did not finish died in at most one test, so each unfinished run is given to one test only.
    const ownerOf = (latest: GtestSession): GtestSession => {
      const [run = latest] = unfinished.has(latest) ? [latest] : unfinished
      unfinished.delete(run)
      return run
    }
    for (const [index, run] of [...this.open.entries()].reverse()) {
      const earlier = this.open[index - 1]
      if (earlier && run.planned !== undefined && run.started > run.planned) run.correctCounts(earlier, run.planned)
    }
    for (const [name, { run, failure }] of this.abandoned) {
      const owner = ownerOf(run)
      if (end.kind ?? !owner.session.finished) owner.fail(name, failure)
    }
    if (!this.running) return this.blameSuite()
    const printed = this.assertions.length > 0 ? this.assertions : undefined
    // An assertion that failed before the job was stopped is a failure, though the test never ended.
    const failure =
      printed && end.kind === 'cut-off'
        ? describe('failure', printed)
        : interrupted(this.output, this.running, end.kind ? end : { ...end, reason: EXITED }, printed)
    ownerOf(this.current()).fail(this.running.name, failure)
  }

  private readOther(text: string): boolean {
    const { running, output } = this
    if (text.startsWith(SIGNALLED)) this.signalled = detach(text.slice(SIGNALLED.length))
    else if (text.startsWith(ALARM)) return this.timeOut(text)
    const asserts = (text.endsWith('Failure') || text.includes(': error: ')) && ASSERTION.test(text)
    if ((asserts || this.assertions.length > 0) && (running || !this.run?.session.finished)) {
      gather(this.assertions, text)
      if (!running) return !output.formats.opensAny.test(text) || this.readPreamble(text)
    }
    // In a step, another tool may follow a program that has crashed; in a ctest entry, nothing does.
    return running ? output.place.entry !== undefined : this.readPreamble(text)
  }

  private readPreamble(text: string): boolean {
    const [, filter] = /^Note: Google Test filter = (.*)/.exec(text) ?? []
    const [, seed] = /^Note: Randomizing tests' orders with a seed of (\d+)/.exec(text) ?? []
    if (filter) this.preamble.filter = filter === '*' ? undefined : filter
    else if (seed) this.preamble.seed = Number(seed)
    else if (text.startsWith('Repeating all tests (iteration')) this.preamble.repeated = true
    else return this.readSkip(text) || FRAMING.test(text)
    return true
  }

  /** A skip outside any case comes from the global environment, or from a case under `--gtest_brief`. */
  private readSkip(text: string): boolean {
    const { run, afterBriefSkip } = this
    if (!run || run.session.finished) return false
    const isSkip = SKIP.test(text)
    this.afterBriefSkip = isSkip && this.suite !== undefined
    if (isSkip && this.suite === undefined) run.environmentStopped = true
    else if (isSkip || (afterBriefSkip && text !== '')) run.noteSkip(!isSkip)
    return isSkip
  }

  private current(): GtestSession {
    if (this.run && !this.run.session.finished) return this.run
    // No new run was announced, so these lines come from a program that ran in parallel with the one that has ended.
    return (this.run = this.open.findLast(({ planned }) => planned !== undefined) ?? this.begin())
  }

  private begin(): GtestSession {
    this.run = new GtestSession(this.output, { repeated: false, ...this.preamble })
    this.preamble = {}
    if (this.open.push(this.run) > MOST_OPEN_RUNS) this.open.shift()
    return this.run
  }

  private start(name: string, stamp: Stamp): boolean {
    if (this.running) this.abandon(this.running)
    else if (this.assertions.length > 0) this.blameSuite()
    if (this.abandoned.size > 0) this.failAbandoned(name)
    this.current().start()
    this.output.inTest = true
    this.running = { name, stamp, from: this.output.tail.count }
    return true
  }

  private abandon(test: InFlight): void {
    const failure = interrupted(
      this.output,
      test,
      { kind: 'crash', stamp: '', elapsedMs: undefined },
      this.printedBy(test)
    )
    this.abandoned.set(detach(test.name), { run: this.current(), failure })
    this.running = undefined
    this.assertions = []
  }

  /** A case that starts again is being retried, so its failure must be recorded before its next result. */
  private failAbandoned(name: string): void {
    const earlier = this.abandoned.get(name)
    if (!earlier || earlier.run.session.finished) return
    earlier.run.fail(name, earlier.failure)
    this.abandoned.delete(name)
  }

  private timeOut(line: string): boolean {
    const suite = this.suite && this.suite !== OUTSIDE_SUITES && !this.signalled.includes('.') ? `${this.suite}.` : ''
    const name = this.running?.name ?? (this.signalled && suite + this.signalled)
    if (!name) return false
    const failure = describe('timeout', [line], { shown: [SIGNALLED + name, line] })
    // The alarm is set for each case, so it rang because this one took all of its time.
    this.current().fail(name, { ...failure, stall: { idleMs: 0, elapsedMs: 0 } })
    this.running = undefined
    this.assertions = []
    return true
  }

  private finish(label: string, status: Status): boolean {
    const name = nameIn(label)
    const durationMs = durationIn(label)
    const test = name === this.running?.name ? this.running : undefined
    if (!test && durationMs === undefined) return status === 'failed' ? this.readList(label) : this.run !== undefined
    if (!test && !CASE_NAME.test(name)) return false
    const run = this.current()
    if (status === 'passed') run.pass(name, durationMs)
    else if (status === 'failed') run.fail(name, this.describe(test), durationMs)
    else run.skip(name, durationMs, !test || this.printedBy(test).some(line => line !== '' && !SKIP.test(line)))
    if (test) this.running = undefined
    else this.abandoned.delete(name)
    if (this.assertions.length > 0) this.assertions = []
    return true
  }

  /** The lines between a test's start and the line that is being read. */
  private printedBy(test: InFlight): string[] {
    return this.output.tail.since(test.from).slice(0, -1)
  }

  private describe(test: InFlight | undefined): Failure {
    const printed = test ? this.printedBy(test) : []
    const before = printed.length - this.assertions.length
    const shown = before > 0 ? printed.slice(Math.max(0, before - 4)) : undefined
    return describe('failure', this.assertions, { shown })
  }

  /** The closing list names failures again; it matters where their own lines were lost. */
  private readList(label: string): boolean {
    const { run } = this
    if (!run?.session.finished) return false
    const isSuite = /^[\w/]+:$/.test(nameIn(label))
    const name = nameIn(label).replace(/:$/, '')
    if (/^\d+ tests?, listed/.test(label)) this.countedFailures = Number.parseInt(label)
    else if (!run.hasFailed(name) && (isSuite || CASE_NAME.test(name))) {
      this.abandoned.delete(name)
      run.fail(name, describe(isSuite ? 'not-started' : 'failure', []))
    }
    run.countFailures(this.countedFailures)
    return true
  }

  private readFrame(label: string): boolean {
    const [, planned, ran] = /^Running (\d+) tests? from|^(\d+) tests? from .* ran\./.exec(label) ?? []
    if (!planned && !ran) return false
    if (this.running) this.abandon(this.running)
    this.blameSuite()
    if (planned) this.begin().plan(Number(planned))
    else this.finishRun(Number(ran))
    this.suite = OUTSIDE_SUITES
    this.countedFailures = 0
    return true
  }

  /** A closing line belongs to the latest run that announced as many tests. */
  private finishRun(ran: number): void {
    const current = this.current()
    const matchingRun = this.open.findLast(({ planned }) => planned === ran)
    // Lines after a parallel program's summary may have started an unannounced run. It is part of this one, and ends
    // with it.
    const ended = !matchingRun ? [current] : current.planned === undefined ? [matchingRun, current] : [matchingRun]
    for (const run of ended) run.finish(ran)
    this.open = this.open.filter(run => !ended.includes(run))
    const other = this.open.findLast(({ planned }) => planned !== undefined)
    if (other && matchingRun) matchingRun.correctCounts(other, ran)
    if (!ended.includes(current)) this.run = matchingRun
  }

  /** An assertion outside any case failed in the set-up or tear-down of a suite or of the program. */
  private blameSuite(): void {
    if (this.assertions.length === 0) return
    const run = this.current()
    run.environmentStopped ||= this.suite === undefined
    run.fail(this.suite ?? OUTSIDE_SUITES, describe('not-started', this.assertions))
    this.assertions = []
  }
}

export const gtestConsole: ConsoleFormat = { opens: OPENS, open: output => new GtestReader(output) }
