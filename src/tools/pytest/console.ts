import { redact } from '../../model/secrets.ts'
import type { Failure } from '../../model/tests.ts'
import { describe } from '../../output/describe.ts'
import { gather, interrupted, type InFlight } from '../../output/in-flight.ts'
import { detach, type Stamp } from '../../output/lines.ts'
import type { OutputEnd, Output, ConsoleReader, RunningTest, ConsoleFormat } from '../../output/output.ts'
import type { LinesPattern, Shortcut } from '../../output/shortcut.ts'
import { readStackDump, splitSummary } from './failures.ts'
import { PytestSession } from './session.ts'

const OUTCOMES = 'PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS|RERUN'
const NODE = /^[^\s:]{1,400}\.\w{1,8}::[^\s[]+(?:\[.*?\](?= |$))?/
const STATUS = new RegExp(
  `(?:^| |\\(')(${OUTCOMES})(?:', \\{[^}]*\\}\\))?(?: \\[([\\d.]+)s\\])?(?: \\(.*\\))? *(?:\\[[ \\d%/]+\\])?$`
)
const GLUED_STATUS = new RegExp(`(${OUTCOMES}) +\\[[ \\d%/]+\\]$`)
const WORKER_RESULT = new RegExp(`^\\[gw\\d+\\] (?:\\[[ \\d%/]+\\] )?(${OUTCOMES}) (.*\\S)`)
const SUMMARY_LINE = /^(FAILED|ERROR) (?:\[[\d.]+s\] )?([^\s:]+(?:::.*|\.py(?: - .*)?))$/
const CLOSING = /^(?:=+ )?((?:\d+ [a-z ]{4,20}, ){0,12}\d+ [a-z ]{4,20}|no tests ran) in [\d.]+ ?s/
const CAPTURED = /^-+ (?:Captured |generated xml|coverage: )/
/** pytest's own last words when it stops before all tests have run. */
const STOPPED = /^!{1,200} (?:(stopping after|(?:xdist\S+)?Interrupted: )|.*(?:Exit|KeyboardInterrupt))/
/** Failures that are no test's, and so must be left to the search for other failures. */
const OTHER_FAILURE = /^(?:INTERNALERROR>|ERROR: Coverage failure|FAIL Required test coverage)/
const PROGRESS = /^(?:\S{1,400} )?[.FEsxXR]*(?: +\[[ \d%/]+\])$|^\S{1,400}\.py [.FEsxXR]+$/
const SUBTEST_FAILURE = /^(?:[[(].{0,400}[\])] )?SUBFAIL(?:ED)?(?:[[(].{0,400}?[\])])? (\S+\.py::.*)/
const PLAIN_NODE = String.raw`[\w/.-]{1,300}\.py::[\w:]{1,1000}(?:\[[\w.,=+-]{0,1000}\])?`
const passLine: LinesPattern = start => String.raw`${start}(${PLAIN_NODE}) PASSED {1,200}\[[ \d]{3}%\]\n`
/** With xdist, the line that announces a test says nothing, and may stand before any result. */
const workerPass: LinesPattern = start =>
  String.raw`${start}\[gw\d+\] \[[ \d]{3}%\] PASSED (${PLAIN_NODE}) ?\n(?:${start}${PLAIN_NODE} ?\n)?`
const BANNER = /^=+ (.+?) =+$/

/** `plugin` is a part that pytest itself does not print, in which another check may report its failure. */
type Part = 'progress' | 'tracebacks' | 'summary' | 'information' | 'plugin'

function partUnder(banner: string): Part {
  if (/^(?:FAILURES|ERRORS|RERUNS)$/.test(banner)) return 'tracebacks'
  if (banner === 'short test summary info') return 'summary'
  return /^(?:X?PASSES|XFAILURES|warnings summary|slowest |rerun test|.*coverage)/.test(banner)
    ? 'information'
    : 'plugin'
}

class PytestReader implements ConsoleReader {
  private pytestRun: PytestSession | undefined
  private finishedRun: PytestSession | undefined
  private part: Part = 'progress'
  private running: InFlight | undefined
  private traceback: string[] | undefined
  /** Output that a failing test printed, which may look like anything, even another session. */
  private captured = false
  private nested = false
  private dump: { reason: string; lines: string[] } | undefined
  private parallel = false
  private root = ''
  private limitMs = 0

  constructor(private readonly output: Output) {}

  get idle(): boolean {
    return !this.pytestRun && !this.nested
  }

  read(text: string, stamp: Stamp): boolean {
    const banner = text[0] === '=' ? BANNER.exec(text)?.[1] : undefined
    if (banner === 'test session starts') return this.captured ? (this.nested = true) : this.restart(stamp)
    if (this.nested) return ((this.nested = !CLOSING.test(text)), true)
    const stopped = text[0] === '!' ? STOPPED.exec(text) : null
    if (stopped) return this.stop(stopped[1] !== undefined)
    if (!this.pytestRun && !OPENS.test(text)) return false
    if (OTHER_FAILURE.test(text)) return text[0] === 'I' && this.stop(false)
    const pytestRun = (this.pytestRun ??= new PytestSession(this.output))
    const closing = text.endsWith('%]') ? undefined : CLOSING.exec(text)
    if (closing) this.finish(closing[1])
    else if (banner) this.enter(partUnder(banner))
    else if (this.part === 'progress') return this.readProgress(pytestRun, text, stamp)
    else if (this.part === 'tracebacks') this.readTraceback(pytestRun, text)
    else {
      this.captured ||= CAPTURED.test(text)
      if (this.part === 'summary') this.readSummary(pytestRun, text)
      return this.part !== 'plugin'
    }
    return true
  }

  shortcut(): Shortcut | undefined {
    const { pytestRun } = this
    if (!pytestRun || this.part !== 'progress' || this.nested || this.running || this.dump) return undefined
    return {
      pattern: this.parallel ? workerPass : passLine,
      take: ([, nodeId = '']) => pytestRun.result(nodeId, 'PASSED')
    }
  }

  inFlight(): RunningTest[] {
    return this.running && this.pytestRun ? [{ name: this.running.name, session: this.pytestRun.session }] : []
  }

  close(end: OutputEnd): void {
    const { pytestRun, running, output } = this
    const dumped = this.dumped()
    const name = running?.name ?? dumped?.nodeId
    if (pytestRun && end.kind && dumped && name) {
      pytestRun.result(name, 'FAILED', undefined, dumped.failure)
    } else if (pytestRun && end.kind && running) {
      pytestRun.result(running.name, 'FAILED', undefined, interrupted(output, running, end))
    }
    this.finish()
  }

  /** The crash or timeout that made Python dump its stacks. */
  private dumped(): { nodeId?: string; failure: Failure } | undefined {
    if (!this.dump) return undefined
    const { reason, lines } = this.dump
    const { nodeId, failure } = readStackDump(lines, this.root)
    const stall = reason === 'Timeout' ? { idleMs: this.limitMs, elapsedMs: this.limitMs } : undefined
    return {
      nodeId,
      failure: { ...describe(stall ? 'timeout' : 'crash', [], { reason, shown: lines }), ...failure, stall }
    }
  }

  /** Returns `atFailure`: any other stop is a failure of its own, so its line is left to be found. */
  private stop(atFailure: boolean): boolean {
    // Some versions say so only after their counts.
    ;(this.pytestRun ?? this.finishedRun)?.stop(atFailure)
    if (!atFailure) this.running = undefined
    return atFailure
  }

  private readSummary(pytestRun: PytestSession, text: string): void {
    const [, outcome = 'FAILED', rest = SUBTEST_FAILURE.exec(text)?.[1]] = SUMMARY_LINE.exec(text) ?? []
    if (rest) pytestRun.summarise(outcome, ...splitSummary(rest))
  }

  private restart(stamp: Stamp): boolean {
    this.close({ kind: 'crash', stamp, elapsedMs: undefined })
    this.pytestRun = new PytestSession(this.output)
    return true
  }

  private finish(counts?: string): void {
    this.pytestRun?.finish(counts)
    this.finishedRun = this.pytestRun
    this.pytestRun = undefined
    this.parallel = false
    this.enter('progress')
  }

  private enter(part: Part): void {
    this.part = part
    this.running = this.traceback = this.dump = undefined
    this.captured = false
  }

  private readProgress(pytestRun: PytestSession, text: string, stamp: Stamp): boolean {
    const worker = text[0] === '[' ? WORKER_RESULT.exec(text) : undefined
    if (worker?.[1] && worker[2]) {
      this.parallel = true
      pytestRun.result(worker[2], worker[1], undefined, worker[1] === 'FAILED' ? this.dumped()?.failure : undefined)
      this.running = undefined
      if (worker[1] === 'FAILED') this.dump = undefined
      return true
    }
    const nodeId = NODE.exec(text)?.[0]
    const isNode = nodeId !== undefined
    // Workers announce tests in any order, so with them the last one announced need not be the one at fault.
    if (isNode && !this.parallel) this.running = { name: nodeId, stamp, from: this.output.tail.count }
    const rest = isNode ? text.slice(nodeId.length) : text
    const status = this.running && (STATUS.exec(rest) ?? GLUED_STATUS.exec(rest))
    if (this.running && status?.[1] && (isNode || status.index === 0 || rest.endsWith(']'))) {
      pytestRun.result(this.running.name, status[1], status[2] ? Number(status[2]) * 1000 : undefined)
      this.running = this.dump = undefined
      return true
    }
    const fatal = /Fatal Python error: .*|Windows fatal exception: .*|(?<=^\+{5,200} )Timeout(?= \+)/.exec(rest)
    if (this.dump) gather(this.dump.lines, text)
    else if (fatal) this.dump = { reason: fatal[0], lines: [] }
    else if (!this.running) return isNode || PROGRESS.test(text) || this.readHeader(pytestRun, text)
    return true
  }

  private readHeader(pytestRun: PytestSession, text: string): boolean {
    const { session } = pytestRun
    const python = /^platform \S+ -- (Python \d+\.\d+)/.exec(text)
    const collected =
      /collected (\d+) items?(?:.* (\d+) selected)?|^(?:\d+ workers? \[|gw0 \[|Running (?=\d+ items in this shard))(\d+)/.exec(
        text
      )
    const seed = /^Using --random(?:ly|-order)-seed=(\d+)/.exec(text)
    if (python) session.scope = detach(`${session.scope}\n${python[1]}`)
    if (collected) pytestRun.collect(Number(collected[3] ?? collected[2] ?? collected[1]))
    if (seed) session.seed = Number(seed[1])
    this.parallel ||= /^(?:gw0 |created: \d+\/\d+ worker|scheduling tests via)/.test(text)
    const [, root] = /^rootdir: ([^,]+)/.exec(text) ?? []
    if (root) session.invocation = { folder: redact((this.root = detach(root))) }
    this.limitMs = Number(/^timeout: ([\d.]+)s/.exec(text)?.[1]) * 1000 || this.limitMs
    return collected !== null
  }

  private readTraceback(pytestRun: PytestSession, text: string): void {
    const title = /^_{1,200} ((?![_ ]*$).+) _{1,200}$/.exec(text)?.[1]
    if (title) [this.traceback, this.captured] = [pytestRun.traceback(title), false]
    // The error of a command that a test ran is only in that command's output.
    else if (/^-+ Captured stderr/.test(text) && this.traceback?.some(line => /^E .*CalledProcessError/.test(line)))
      this.traceback.push(text)
    else if (CAPTURED.test(text)) [this.traceback, this.captured] = [undefined, true]
    else if (this.traceback && !text.startsWith('[gw')) {
      // The error stands at the end of a traceback, so a long one loses its start.
      if (this.traceback.length >= 400) this.traceback.splice(0, 200)
      this.traceback.push(detach(text))
    }
  }
}

const OPENS = new RegExp(
  `^=+ (?:test session starts|FAILURES|ERRORS|short test summary info) =|^[.FEsxXR]+ +\\[ *\\d+%\\]$|^[.FEsxXR]*Fatal Python error: |^!{5,200} (?:_pytest|Interrupted|KeyboardInt)|^[\\w./\\\\-]{1,400}\\.py::\\S.* (?:${OUTCOMES})\\b|^(?:=+ )?\\d+ (?:passed|failed)[\\w ,]{0,100} in [\\d.]+s`
)

export const pytestConsole: ConsoleFormat = { opens: OPENS, open: output => new PytestReader(output) }
