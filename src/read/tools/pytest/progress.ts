import type { Failure } from '../../../model/tests.ts'
import { describe } from '../../console/describe.ts'
import { gather, interrupted, type InFlight } from '../../console/in-flight.ts'
import { detach } from '../../console/lines.ts'
import type { Output, OutputEnd } from '../../console/output.ts'
import type { Shortcut } from '../../console/shortcut.ts'
import { readCounts, type Counts } from './counts.ts'
import { readStackDump } from './failures.ts'
import { PytestHeader } from './header.ts'
import {
  AT_END,
  GLUED_STATUS,
  NODE,
  OTHER_STATUS,
  passLines,
  PERCENT,
  PROGRESS,
  STATUS,
  SUBTEST_FAILURE,
  SUBTEST_STATUS,
  WORKER_RESULT,
  workerPasses
} from './lines.ts'
import type { PytestSession } from './session.ts'
import { msBetween, type Stamp } from '../../console/stamps.ts'

/** How long after its limit the end of a worker may be reported. */
const LIMIT_SLACK_MS = 10_000
const FILE_OF_MARKS = /^(\S{1,400}\.py) [.FEsxXRuy,-]*(?:Fatal Python|Windows fatal| *\[[ \d%/]+\]$|$)/
const FATAL = /Fatal Python error: .*|Windows fatal exception: .*|(?<=^\+{5,200} )Timeout(?= \+)/

/** Reads what one session prints while its tests run. */
export class PytestProgress {
  running: InFlight | undefined
  private dump: { reason: string; lines: string[] } | undefined
  /** The file whose marks are being printed. */
  private file = ''
  private readonly header = new PytestHeader()
  private readonly marks = { passed: 0, skipped: 0, others: 0 }
  /** When each of xdist's workers gave its last result. The empty name holds the time at which all began. */
  private readonly workersBusySince = new Map<string, Stamp>()

  constructor(
    readonly pytestRun: PytestSession,
    private readonly output: Output
  ) {}

  read(text: string, stamp: Stamp): boolean {
    const { pytestRun, header } = this
    if (PERCENT.test(text)) pytestRun.reachedEnd = AT_END.test(text)
    // xdist may give up after it has lost a worker, and with -q it does not say so.
    if (text.includes('] node down: ')) pytestRun.stop(true)
    const [, worker, result] = (text[0] === '[' && WORKER_RESULT.exec(text)) || []
    if (worker && result && this.readWorkerResult(worker, result, stamp)) return true
    if (text.startsWith('scheduling tests via')) this.workersBusySince.set('', detach(stamp))
    const nodeId = NODE.exec(text)?.[0]
    const isNode = nodeId !== undefined
    // Workers announce tests in any order, so with them the last one announced need not be the one at fault.
    if (isNode && !header.parallel) this.running = { name: nodeId, stamp, from: this.output.tail.count }
    const rest = isNode ? text.slice(nodeId.length) : text
    if (this.running && this.readResult(this.running.name, rest, isNode)) return true
    const fatal = FATAL.exec(rest)
    const file = this.dump || this.running ? undefined : FILE_OF_MARKS.exec(text)?.[1]
    if (file) this.file = detach(file)
    if (this.dump) gather(this.dump.lines, text)
    else if (fatal) this.dump = { reason: fatal[0], lines: [] }
    else if (!this.running) return isNode || this.readMarks(text) || header.read(pytestRun, text)
    return true
  }

  shortcut(): Shortcut | undefined {
    const { pytestRun, header } = this
    if (this.running || this.dump || pytestRun.reachedEnd) return undefined
    const pass = (nodeId: string, durationMs?: number): void => pytestRun.result(nodeId, 'PASSED', durationMs)
    const takePass = (text: string, from: number, to: number): void => {
      const nameEnd = text.indexOf(' ', from)
      const timeAt = nameEnd + ' PASSED ['.length
      const hasTime = text[timeAt - 1] === '[' && to - timeAt > ' 12%]'.length
      pass(
        text.slice(from, nameEnd),
        hasTime ? Number(text.slice(timeAt, text.indexOf('s', timeAt))) * 1000 : undefined
      )
    }
    if (!header.parallel) return { pattern: passLines, takeLine: takePass }
    // If the time limit ends a worker, `endedAtLimit` needs the time of each result, which the shortcut does not read.
    if (header.limitEndsProcess) return undefined
    return {
      pattern: workerPasses,
      takeLine(text, from, to) {
        if (text[from] === '[') pass(text.slice(text.indexOf('PASSED ', from) + 'PASSED '.length, to).trimEnd())
      }
    }
  }

  /** pytest has gone on to print something else, so no test is running. */
  leave(): void {
    this.running = this.dump = undefined
  }

  /** Fails the test that was running when the output ended. */
  interrupt(end: OutputEnd): void {
    const { pytestRun, running } = this
    const dumped = this.dumped()
    const name = running?.name ?? dumped?.nodeId
    // A crash in a fixture, or deep in a recursion, leaves no frame of the test. Its file can still be shown.
    const file = dumped && !name && (this.file || dumped.file)
    if (file) this.output.mentionedTests.push(file)
    if (dumped && name) pytestRun.result(name, 'FAILED', undefined, dumped.failure)
    else if (running) pytestRun.result(running.name, 'INTERRUPTED', undefined, interrupted(this.output, running, end))
  }

  /** With `-qq` pytest prints no closing line. A session that passes then ends with its last row of marks. */
  countsOfMarks(): Counts | undefined {
    const { passed, skipped, others } = this.marks
    const passedAll = this.pytestRun.reachedEnd && !this.pytestRun.hasFailures && !this.dump && others === 0
    return passedAll && passed + skipped > 0 ? readCounts(`${passed} passed, ${skipped} skipped`) : undefined
  }

  /** Whether a closing line is that of a quiet session which a test ran. It then counts fewer passes than were marked. */
  isOfInnerSession({ passed, unexpectedPasses }: Counts): boolean {
    return this.pytestRun.showsOutput && passed + unexpectedPasses < this.marks.passed
  }

  /** `rest` is a line without the test's name, if it opens with that. */
  private readResult(nodeId: string, rest: string, hasName: boolean): boolean {
    const subtest = SUBTEST_STATUS.exec(rest)?.[1]
    if (subtest === 'FAIL') this.pytestRun.result(nodeId, 'SUBFAILED')
    if (subtest) return true
    const status = STATUS.exec(rest) ?? GLUED_STATUS.exec(rest) ?? (hasName ? OTHER_STATUS.exec(rest) : null)
    if (!status?.[1] || !(hasName || status.index === 0 || rest.endsWith(']'))) return false
    this.pytestRun.result(nodeId, status[1], status[2] ? Number(status[2]) * 1000 : undefined)
    this.leave()
    return true
  }

  private readWorkerResult(worker: string, result: string, stamp: Stamp): boolean {
    const failedSubtest = SUBTEST_FAILURE.exec(result)?.[1]
    if (failedSubtest) this.pytestRun.result(failedSubtest, 'SUBFAILED')
    if (SUBTEST_STATUS.test(result)) return true
    const [, word = '', nodeId = ''] = /^([A-Z][A-Z_]+) (.+)/.exec(result) ?? []
    if (!STATUS.test(word) && !NODE.test(nodeId)) return false
    this.header.parallel = true
    const failure = word === 'FAILED' ? (this.dumped()?.failure ?? this.endedAtLimit(worker, stamp)) : undefined
    this.pytestRun.result(nodeId, word, undefined, failure)
    this.running = undefined
    if (word === 'FAILED') this.dump = undefined
    if (this.header.limitEndsProcess) this.workersBusySince.set(detach(worker), detach(stamp))
    return true
  }

  private readMarks(text: string): boolean {
    if (!PROGRESS.test(text)) return false
    for (const mark of this.pytestRun.hasHeader ? '' : text.slice(0, text.indexOf(' ')))
      this.marks['.X'.includes(mark) ? 'passed' : 'sx'.includes(mark) ? 'skipped' : 'others']++
    return true
  }

  /** The crash or timeout that made Python dump its stacks. */
  private dumped(): { nodeId?: string; file?: string; failure: Failure } | undefined {
    if (!this.dump) return undefined
    const { reason, lines } = this.dump
    const { failure, ...names } = readStackDump(lines, this.header.root)
    const stall = reason === 'Timeout' ? { idleMs: this.header.limitMs, elapsedMs: this.header.limitMs } : undefined
    return {
      ...names,
      failure: { ...describe(stall ? 'timeout' : 'crash', [], { reason, shown: lines }), ...failure, stall }
    }
  }

  /** pytest-timeout's thread ends a worker without a word, and xdist calls that a crash. Only the time tells. */
  private endedAtLimit(worker: string, stamp: Stamp): Failure | undefined {
    const { limitMs, limitEndsProcess } = this.header
    const { tail } = this.output
    const shown = tail.since(tail.count - 4)
    if (!limitEndsProcess || !shown.some(line => line.startsWith(`[${worker}] node down: `))) return undefined
    const busyMs = msBetween(this.workersBusySince.get(worker) ?? this.workersBusySince.get('') ?? '', stamp) ?? NaN
    if (!(busyMs >= limitMs * 0.98 && busyMs <= limitMs + LIMIT_SLACK_MS)) return undefined
    return { ...describe('timeout', [], { reason: 'Timeout', shown }), stall: { idleMs: limitMs, elapsedMs: limitMs } }
  }
}
