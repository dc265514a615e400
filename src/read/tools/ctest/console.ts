import { redact } from '../../../text/redact.ts'
import type { Status, TestAttempt, TestSession } from '../../../model/tests.ts'
import { describe } from '../../console/describe.ts'
import { detach } from '../../console/lines.ts'
import type { OutputEnd, Output, ConsoleReader, RunningTest, ConsoleFormat } from '../../console/output.ts'
import type { Shortcut } from '../../console/shortcut.ts'
import { CtestEntry } from './entry.ts'
import { kindOf } from './reasons.ts'
import { msBetween, type Stamp } from '../../console/stamps.ts'

const PROJECT = 'Test project '
const SHORTCUT_FROM_LINE = 40
const START = /^\s*Start +(\d+): (.*\S)/
const RESULT = /^\s*(?:(\d+)\/(\d+) +)?Test +#(\d+): (.*)/
const SUMMARY = /^(?:\d+% tests passed(?:, (\d+) tests? failed)?|(No tests were found))/
/** ctest's own lines after its summary. */
const EPILOGUE =
  /^(?:The following tests |Total Test time |Errors while running CTest|Output from these tests are in: |Use "--rerun-failed|(?:Label|Subproject) Time Summary:|\S+ += +[\d.]+ sec\*proc )/
const LISTED = /^\s+(\d+) - (.+?) \(([^()]*)\)?(?: {2,}.*)?$/

/** Reads what follows the dots: `***Failed  0.5 sec`, `Subprocess aborted***Exception:  2 sec`. */
function parseVerdict(verdict: string): { status: Status; reason: string } {
  const [before = '', after = ''] = verdict.split('***').map(part => part.trim())
  if (before === 'Passed') return { status: 'passed', reason: '' }
  if (/^(?:Skipped|Not Run \(Disabled\))$/.test(after)) return { status: 'skipped', reason: '' }
  const signal = before || /^Exception: *(.*)/.exec(after)?.[1]
  return { status: 'failed', reason: signal ?? after.replace(/^Failed */, '') }
}

class CtestReader implements ConsoleReader {
  private session: TestSession | undefined
  private readonly running = new Map<number, CtestEntry>()
  /** The entry whose result has just been printed. Its output follows, if it failed. */
  private ended: { entry: CtestEntry; status: Status; end: OutputEnd; isRecorded?: boolean } | undefined
  /** A result line that a Windows exit code or a regex has broken in two. */
  private wrapped = ''
  private lastStarted: CtestEntry | undefined
  private results = new Map<number, Status>()
  /** The failed cases of each entry's latest run. They have passed if the entry passes later. */
  private readonly failedEntries = new Map<string, TestAttempt[]>()
  private project: string | undefined
  private listing = false
  /** The number of the entry that printed the last line under `-V`. */
  private lastPrinting = 0

  constructor(private readonly output: Output) {}

  read(text: string, stamp: Stamp): boolean {
    if (this.readLive(text, stamp)) return true
    const line = this.wrapped + text
    this.wrapped = ''
    const result = RESULT.exec(line)
    if (result) return this.result(result, stamp)
    const start = START.exec(line)
    if (start) return this.start(Number(start[1]), start[2] ?? '', stamp)
    const summary = SUMMARY.exec(line)
    if (summary) return this.summary(Number(summary[1] ?? 0), summary[2] !== undefined)
    if (line.startsWith(PROJECT) && !this.ended) {
      this.close({ kind: 'crash', stamp, elapsedMs: undefined })
      this.project = detach(redact(line.slice(PROJECT.length)))
      return true
    }
    if (this.ended && !this.ended.entry.live) this.ended.entry.output.read(line, '')
    else if (/^(?:Unable to find executable|Failed test dependencies): /.test(line)) {
      this.lastStarted?.output.read(line, '')
      if (line.startsWith('Failed')) this.lastStarted?.noteHeldBack()
    } else if (this.session?.finished) return this.readList(this.session, line)
    return this.ended?.status === 'failed'
  }

  shortcut(): Shortcut | undefined {
    const entry = this.running.get(this.lastPrinting)
    // Each entry's prefix needs a pattern of its own, which a short entry does not repay.
    const inner = entry?.live && entry.output.tail.count > SHORTCUT_FROM_LINE ? entry.output.shortcut() : undefined
    const prefix = `${this.lastPrinting}: `
    return inner && { ...inner, prefix, skipped: lines => inner.skipped?.({ ...lines, prefixLength: prefix.length }) }
  }

  inFlight(): RunningTest[] {
    return [...this.running.values()].map(({ name, output, preamble: { limitMs } }) => ({
      name,
      session: this.current(),
      inner: output,
      limitMs
    }))
  }

  close(end: OutputEnd): void {
    this.settle()
    const stopped = end.kind === 'timeout' || end.kind === 'cut-off'
    for (const entry of end.kind && this.session ? this.running.values() : []) {
      // An entry that was running when ctest ended counts as crashed, unless a time limit or a cancellation stopped it.
      const kind = stopped ? end.kind : 'crash'
      entry.finish(this.current(), 'failed', { ...end, kind }, msBetween(entry.startedAt, end.stamp))
    }
    this.running.clear()
    this.session = undefined
  }

  /** A line of an entry's own output under `-V`: `12: text`. */
  private readLive(text: string, stamp: Stamp): boolean {
    let number = 0
    let at = 0
    for (let digit; (digit = text.charCodeAt(at) - 48) >= 0 && digit <= 9; at++) number = number * 10 + digit
    const entry = at > 0 && text[at] === ':' ? this.running.get(number) : undefined
    if (!entry) return false
    const entryLine = text.slice(at + 2)
    if (entry.output.tail.count <= 1 && entry.preamble.read(entryLine)) {
      // A first, empty line dates the entry's start.
      if (!entry.live) entry.output.read('', stamp)
      return (entry.live = true)
    }
    if (!entry.live && this.ended?.status === 'failed') return false
    entry.live = true
    this.lastPrinting = number
    entry.output.read(entryLine, stamp)
    return true
  }

  private current(): TestSession {
    if (this.session && !this.session.finished) return this.session
    this.results = new Map()
    this.listing = false
    this.session = this.output.begin('ctest')
    if (this.project) this.session.invocation = { project: this.project }
    return this.session
  }

  private start(number: number, label: string, stamp: Stamp): boolean {
    this.settle()
    const session = this.current()
    // Under --repeat until-fail, a pass is followed by another run.
    if (this.results.get(number) === 'passed') session.repeated = true
    if (!this.results.has(number) && session.unrun > 0) session.unrun--
    this.lastStarted = new CtestEntry(this.output, detach(label.replace(/ \(run \d+\/\d+\)$/, '').trimEnd()), stamp)
    this.running.set(number, this.lastStarted)
    return true
  }

  private result([line, done, all, digits, rest = '']: RegExpExecArray, stamp: Stamp): boolean {
    const seconds = /(\d{1,12}[.,]\d{1,6}) sec\s*$/.exec(rest)
    if (!seconds) {
      if (line.length < 2000 && /Exit code 0x|Regex=\[/.test(rest)) this.wrapped = line
      return true
    }
    this.settle()
    const number = Number(digits)
    const known = this.running.get(number)
    const name =
      known && rest.startsWith(known.name) ? known.name : detach(rest.split(/ \.{2}|\*{3}| {3}Passed/)[0] ?? '')
    const verdict = rest.slice(name.length, seconds.index).replace(/^ *(?:\(run \d+\/\d+\))? *\.*/, '')
    const { status, reason } = parseVerdict(verdict)
    const kind = status !== 'failed' ? undefined : verdict.includes('***Exception') ? 'crash' : kindOf(reason)
    const session = this.current()
    this.running.delete(number)
    this.results.set(number, status)
    if (all) session.unrun = Math.max(0, Number(all) - Number(done) - this.running.size)
    const end = { kind, stamp, reason, elapsedMs: Number(seconds[1]?.replace(',', '.')) * 1000 || 0 }
    const entry = known ?? new CtestEntry(this.output, name)
    this.ended = { entry, status, end: entry.live ? end : { ...end, stamp: '' } }
    if (status !== 'failed') this.settle()
    else if (entry.live) this.recordEnded()
    return true
  }

  private recordEnded(): void {
    const { ended } = this
    if (!ended || ended.isRecorded) return
    const { entry, status, end } = ended
    ended.isRecorded = true
    if (status === 'passed') entry.recordUnprintedPasses(this.failedEntries.get(entry.name) ?? [])
    entry.finish(this.current(), status, end)
    if (status === 'failed') this.failedEntries.set(entry.name, entry.failedCases())
    else this.failedEntries.delete(entry.name)
  }

  /** Records the last entry, whose output has ended. */
  private settle(): void {
    this.recordEnded()
    this.ended = undefined
  }

  private summary(countedFailures: number, foundNoTests: boolean): boolean {
    this.settle()
    const session = this.current()
    this.running.clear()
    const failures = [...this.results.values()].filter(status => status === 'failed').length
    Object.assign(session, {
      finished: true,
      passed: failures + countedFailures === 0 && !foundNoTests,
      unnamedFailures: Math.max(0, countedFailures - failures) || undefined,
      stoppedEarly: (failures > 0 && session.unrun > 0) || undefined
    })
    return true
  }

  /** The closing list names failures again; it matters where their own lines were lost. */
  private readList(session: TestSession, line: string): boolean {
    if (line.startsWith('The following tests ')) this.listing = line.includes('FAILED')
    const [, digits, name, reason = ''] = LISTED.exec(line) ?? []
    if (!name) return EPILOGUE.test(line)
    if (!this.listing) return true
    session.passed = false
    if (this.results.has(Number(digits))) return true
    const failure = describe(kindOf(reason), [], reason === 'Failed' ? {} : { reason })
    this.output.record(session, name, 'failed', undefined, failure)
    session.unnamedFailures = Math.max(0, (session.unnamedFailures ?? 0) - 1) || undefined
    return true
  }
}

export const ctestConsole: ConsoleFormat = {
  opens:
    /^(?:Test project | {0,12}Start {1,8}\d+: | {0,8}\d{1,8}\/\d+ +Test +#\d|\d{1,3}% tests passed|No tests were found)/,
  open: output => new CtestReader(output)
}
