import type { Failure } from '../../model/tests.ts'
import { describe } from '../../output/describe.ts'
import { gather, interrupted, type InFlight } from '../../output/in-flight.ts'
import { detach, type Stamp } from '../../output/lines.ts'
import type { OutputEnd, Output, ConsoleReader, RunningTest, ConsoleFormat } from '../../output/output.ts'
import type { Shortcut } from '../../output/shortcut.ts'
import { readStackDump, splitSummary } from './failures.ts'
import { PytestSession } from './session.ts'
import { PytestHeader } from './header.ts'
import {
  BANNER,
  CAPTURED,
  CLOSING,
  GLUED_STATUS,
  NODE,
  OPENS,
  OTHER_FAILURE,
  partUnder,
  passLines,
  PROGRESS,
  STATUS,
  STOPPED,
  SUBTEST_FAILURE,
  SUMMARY_LINE,
  WORKER_RESULT,
  workerPasses,
  type Part
} from './lines.ts'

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
  private readonly header = new PytestHeader()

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
    const pass = (nodeId: string): void => pytestRun.result(nodeId, 'PASSED')
    if (!this.header.parallel)
      return { pattern: passLines, takeLine: (text, from) => pass(text.slice(from, text.indexOf(' ', from))) }
    return {
      pattern: workerPasses,
      takeLine(text, from, to) {
        if (text[from] === '[') pass(text.slice(text.indexOf('PASSED ', from) + 'PASSED '.length, to).trimEnd())
      }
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
    const { nodeId, failure } = readStackDump(lines, this.header.root)
    const stall = reason === 'Timeout' ? { idleMs: this.header.limitMs, elapsedMs: this.header.limitMs } : undefined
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
    this.header.parallel = false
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
      this.header.parallel = true
      pytestRun.result(worker[2], worker[1], undefined, worker[1] === 'FAILED' ? this.dumped()?.failure : undefined)
      this.running = undefined
      if (worker[1] === 'FAILED') this.dump = undefined
      return true
    }
    const nodeId = NODE.exec(text)?.[0]
    const isNode = nodeId !== undefined
    // Workers announce tests in any order, so with them the last one announced need not be the one at fault.
    if (isNode && !this.header.parallel) this.running = { name: nodeId, stamp, from: this.output.tail.count }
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
    else if (!this.running) return isNode || PROGRESS.test(text) || this.header.read(pytestRun, text)
    return true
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

export const pytestConsole: ConsoleFormat = { opens: OPENS, open: output => new PytestReader(output) }
