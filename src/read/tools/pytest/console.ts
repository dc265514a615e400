import { gather } from '../../console/in-flight.ts'
import { detach } from '../../console/lines.ts'
import type { OutputEnd, Output, ConsoleReader, RunningTest, ConsoleFormat } from '../../console/output.ts'
import type { Shortcut } from '../../console/shortcut.ts'
import { readCounts, type Counts } from './counts.ts'
import { splitSummary } from './failures.ts'
import {
  BANNER,
  BROKEN_CONFTEST,
  CAPTURED,
  CLOSING,
  COUNT_LIST,
  LISTED_COUNT,
  OPENS,
  OTHER_FAILURE,
  OTHER_SUMMARY_LINE,
  partUnder,
  SESSION_START,
  STOPPED,
  SUBTEST_FAILURE,
  SUMMARY_LINE,
  type Part
} from './lines.ts'
import { PytestProgress } from './progress.ts'
import { PytestSession } from './session.ts'
import type { Stamp } from '../../console/stamps.ts'

/** Follows each session through the parts of its output. */
class PytestReader implements ConsoleReader {
  private progress: PytestProgress | undefined
  private finishedRun: PytestSession | undefined
  private part: Part = 'progress'
  /** The lines of the traceback or the summary's message that is being read. */
  private traceback: string[] | undefined
  /** Output that a failing test printed, which may look like anything, even another session. */
  private captured = false
  private nested = false
  /** The width of pytest's banners, once one has been seen. */
  private width = 0
  private listedCounts: string[] | undefined
  /** The traceback of a `conftest.py` that could not be loaded. */
  private conftest: string[] | undefined
  /**
   * Sessions that had not finished when another began. They crashed, unless one of their tests ran that other session.
   */
  private readonly unfinishedSessions: PytestSession[] = []

  constructor(private readonly output: Output) {}

  get idle(): boolean {
    return !this.progress && !this.nested
  }

  read(text: string, stamp: Stamp): boolean {
    if (this.listedCounts) {
      if (LISTED_COUNT.test(text)) return this.listedCounts.push(text.trim()) > 0
      this.finish(readCounts(this.listedCounts.join(', ')))
    }
    if (this.conftest && !text.startsWith('E')) this.endConftest()
    const banner = text[0] === '=' ? BANNER.exec(text)?.[1] : undefined
    // A test that runs pytest may print the banner straight after its own name.
    if (text.endsWith('=') && SESSION_START.test(text))
      return this.captured ? (this.nested = true) : this.restart(text, stamp)
    if (this.nested) return ((this.nested = !CLOSING.test(text)), true)
    const stopped = text[0] === '!' ? STOPPED.exec(text) : null
    if (stopped) return this.stop(stopped[1] !== undefined)
    if (!this.progress && !OPENS.test(text)) return false
    if (OTHER_FAILURE.test(text)) return text[0] === 'I' && this.stop(false)
    if (!this.progress && text.startsWith(BROKEN_CONFTEST)) return this.beginConftest()
    const progress = this.progress ?? this.begin(false)
    const { pytestRun } = progress
    // A test may print the closing line of a quiet session that it ran.
    const closing = text.endsWith('%]') || (pytestRun.hasHeader && !banner) ? undefined : CLOSING.exec(text)
    if (closing && progress.isOfInnerSession(readCounts(closing[1] ?? ''))) this.captured = true
    else if (closing) this.readClosingLine(pytestRun, closing[1] ?? '', banner !== undefined)
    else if (banner && !this.isPrintedByTest(banner, text)) this.enter(partUnder(banner), text.length)
    else if (text[0] === 'R' && COUNT_LIST.test(text)) this.listedCounts = []
    else if (this.part === 'progress') return progress.read(text, stamp)
    else if (this.part === 'tracebacks' || this.part === 'reruns') this.readTraceback(pytestRun, text)
    else if (text.startsWith('-- Docs: ')) this.enter('plugin')
    else {
      this.captured ||= CAPTURED.test(text)
      if (this.part === 'summary') this.readSummary(pytestRun, text)
      return this.part !== 'plugin'
    }
    return true
  }

  shortcut(): Shortcut | undefined {
    return this.part === 'progress' && !this.nested && !this.listedCounts ? this.progress?.shortcut() : undefined
  }

  inFlight(): RunningTest[] {
    const { progress } = this
    return progress?.running ? [{ name: progress.running.name, session: progress.pytestRun.session }] : []
  }

  close(end: OutputEnd): void {
    this.endConftest()
    if (end.kind) this.progress?.interrupt(end)
    this.finish(this.listedCounts ? readCounts(this.listedCounts.join(', ')) : this.progress?.countsOfMarks())
  }

  /**
   * Returns whether the line is claimed. A stop for any reason but a failed test is not, so it counts as a sign of
   * failure.
   */
  private stop(atFailure: boolean): boolean {
    // Some versions say so only after their counts.
    ;(this.progress?.pytestRun ?? this.finishedRun)?.stop(atFailure)
    if (!atFailure && this.progress) this.progress.running = undefined
    return atFailure
  }

  private readClosingLine(pytestRun: PytestSession, counts: string, isBanner: boolean): void {
    // A plug-in may stop the session for any reason, which pytest prints just above its counts.
    const [above = ''] = this.output.tail.since(this.output.tail.count - 2)
    if (/^!+ .* !+$/.test(above) && !STOPPED.test(above)) pytestRun.stop(false)
    this.finish(readCounts(counts))
    // A quiet session does not close with a banner. So this banner closes the unfinished sessions, whose tests ran
    // pytest.
    if (isBanner && !pytestRun.hasHeader)
      for (const earlier of this.unfinishedSessions.splice(0)) earlier.endedWith(pytestRun.session)
  }

  /** Whether a test printed this banner. pytest's own banners fill the terminal's width. */
  private isPrintedByTest(banner: string, text: string): boolean {
    const mayBePrinted = this.captured || this.part === 'progress'
    return mayBePrinted && this.width > 0 && text.length !== this.width && partUnder(banner) === 'plugin'
  }

  private readSummary(pytestRun: PytestSession, text: string): void {
    const [, outcome = 'SUBFAILED', rest = SUBTEST_FAILURE.exec(text)?.[1]] = SUMMARY_LINE.exec(text) ?? []
    if (rest) {
      const [nodeId, message] = splitSummary(rest)
      this.traceback = [detach(message)]
      const cut = message.endsWith('...') && text.length === this.width
      pytestRun.summarise(outcome, nodeId, { lines: this.traceback, cut })
    } else if (OTHER_SUMMARY_LINE.test(text)) this.traceback = undefined
    else if (this.traceback) gather(this.traceback, text)
  }

  private begin(hasHeader: boolean): PytestProgress {
    return (this.progress = new PytestProgress(new PytestSession(this.output, hasHeader), this.output))
  }

  private beginConftest(): boolean {
    const { pytestRun } = this.begin(false)
    this.enter('tracebacks')
    this.conftest = this.traceback = pytestRun.traceback('ERROR collecting conftest.py', false)
    return true
  }

  /** The lines of the exception are the last that pytest prints. */
  private endConftest(): void {
    if (this.conftest?.at(-1)?.startsWith('E ')) this.finish(readCounts('1 error'))
  }

  private restart(banner: string, stamp: Stamp): boolean {
    const earlier = this.progress?.pytestRun
    this.close({ kind: 'crash', stamp, elapsedMs: undefined })
    if (earlier && !earlier.session.finished) this.unfinishedSessions.push(earlier)
    this.begin(true)
    this.width = banner.length - banner.indexOf('=')
    return true
  }

  private finish(counts?: Counts): void {
    this.finishedRun = this.progress?.pytestRun
    this.finishedRun?.finish(counts)
    this.progress = this.listedCounts = this.conftest = undefined
    this.enter('progress', 0)
  }

  private enter(part: Part, width = this.width): void {
    this.part = part
    this.width = width
    this.progress?.leave()
    this.traceback = undefined
    this.captured = false
  }

  private readTraceback(pytestRun: PytestSession, text: string): void {
    const heading = /^_{1,200} ((?![_ ]*$).+) _{1,200}$/.exec(text)?.[1]
    if (heading) [this.traceback, this.captured] = [pytestRun.traceback(heading, this.part === 'reruns'), false]
    // The error of a command that a test ran is only in that command's output.
    else if (/^-+ Captured stderr/.test(text) && this.traceback?.some(line => /^E .*CalledProcessError/.test(line)))
      this.traceback.push(text)
    else if (CAPTURED.test(text)) [this.traceback, this.captured, pytestRun.showsOutput] = [undefined, true, true]
    else if (this.traceback && !text.startsWith('[gw')) gather(this.traceback, text)
  }
}

export const pytestConsole: ConsoleFormat = { opens: OPENS, open: output => new PytestReader(output) }
