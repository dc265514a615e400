import type { TestSession, Failure, FailureKind, Status, TestAttempt } from '../../../model/tests.ts'
import { describe, describeOutput } from '../../console/describe.ts'
import { gather } from '../../console/in-flight.ts'
import type { LinesPattern, Shortcut } from '../../console/shortcut.ts'
import { detach } from '../../console/lines.ts'
import type { Output, ConsoleReader, ConsoleFormat } from '../../console/output.ts'

const RESULT = /^([A-Z]{4,11}): (\S.{0,200}? :: .+?) \((\d+) of (\d+)(?:, \d+ of \d+ attempts)?\)$/
const COUNT = /^ {2}([A-Z][A-Za-z ]{1,30}?)(?: Tests)? *: +(\d+)(?: \([\d.]+%\))?$/
const STOPPED =
  /(?:warning: reached (?:maximum number of test failures|timeout)|interrupted by user), skipping remaining tests/
const passLines: LinesPattern = start => String.raw`(?:${start}PASS: [\w.-]{1,200} :: [!-~]+ \(\d+ of \d+\)\n){1,200}`
const COMMAND = /^(?:# executed command:|\+|\$) /
const STARS = '*'.repeat(20)
const FAILING = new Map<string, FailureKind>([
  ['XPASS', 'unexpected-pass'],
  ['TIMEOUT', 'timeout'],
  ['UNRESOLVED', 'not-started']
])
/** An expected failure is no pass: the test still fails. Any word that is not listed here is a failure. */
const NOT_FAILING = new Map<string, Status>([
  ['PASS', 'passed'],
  ['FLAKYPASS', 'passed'],
  ['XFAIL', 'skipped'],
  ['UNSUPPORTED', 'skipped'],
  ['SKIPPED', 'skipped'],
  ['EXCLUDED', 'skipped']
])
const LISTS = new Map<string, FailureKind>([
  ['Failed', 'failure'],
  ['Failing', 'failure'],
  ['Unexpectedly Passed', 'unexpected-pass'],
  ['Timed Out', 'timeout'],
  ['Unresolved', 'not-started']
])

/** Neighbouring tests share their folder. */
let lastFolder = { path: '', key: '' }

/** The `classname.name` that lit gives the test in its JUnit report. */
function keyOf(name: string): string {
  const start = name.indexOf(' :: ') + 4
  const end = Math.max(start, name.lastIndexOf('/') + 1)
  const path = name.slice(0, end)
  if (path !== lastFolder.path) {
    const suite = name.slice(0, start - 4).replaceAll('.', '-')
    lastFolder = { path, key: `${suite}.${path.slice(start, -1).replaceAll('.', '_') || suite}.` }
  }
  return lastFolder.key + name.slice(end)
}

/** Describes the block that lit prints for a test, which its JUnit report holds too. */
export function litFailure(kind: FailureKind, lines: string[]): Failure {
  if (kind === 'unexpected-pass') return describe(kind, [], { reason: 'passed, but is marked as expected to fail' })
  const limit = lines.map(line => /^Timeout: Reached timeout of (\d+)/.exec(line)).find(Boolean)
  if (limit || kind === 'timeout') {
    const ms = Number(limit?.[1] ?? 0) * 1000
    return { ...describe('timeout', [], { reason: 'Timeout', shown: lines }), stall: { idleMs: ms, elapsedMs: ms } }
  }
  // FileCheck's dump of its input holds the program's whole output, which says nothing about the cause.
  const dump = lines.findIndex(line => /^(?:# \| )?Input file: /.test(line))
  const printed = (dump < 0 ? lines : lines.slice(0, dump))
    .filter(line => !/^(?:--$|Script:$|(?:# |: ')?RUN: |\+ |\$ |# executed command: |# [.`]---)/.test(line))
    .map(line => line.replace(/^# \| ?/, ''))
  // Two of a test's RUN lines may fail with the same message. The last one that ran is the one that failed.
  const command = lines.findLast(line => COMMAND.test(line))?.replace(COMMAND, '')
  const failure = describeOutput(kind, printed, { context: command ? [command] : [] })
  return failure.frame ? { ...failure, kind: 'crash' } : failure
}

class LitReader implements ConsoleReader {
  private session: TestSession | undefined
  private failed = new Map<string, TestAttempt | undefined>()
  private block: { name: string; lines: string[] } | undefined
  /** The heading of the summary's list that is being read. */
  private listing: string | undefined
  /** Whether the rows of counts follow. Other programs print such rows too. */
  private inCounts = false
  private namedPasses = 0
  private counted = { skipped: 0, failed: 0 }

  constructor(private readonly output: Output) {}

  read(text: string): boolean {
    const result = RESULT.exec(text)
    if (this.block && text !== STARS && !result) return (gather(this.block.lines, text), true)
    if (this.block) this.close()
    if (result?.[1] && result[2]) return this.result(result[1], result[2], Number(result[4]) - Number(result[3]))
    const heading = /^\*{20} TEST '(.*)' FAILED \*/.exec(text)
    const plan = /^-- Testing: (\d+)( of \d+)?/.exec(text)
    if (heading?.[1]) this.block = { name: detach(heading[1]), lines: [] }
    else if (plan)
      Object.assign(this.begin(), { unrun: Number(plan[1]), filter: plan[2] && `${plan[1]}${plan[2]} tests` })
    else return text === STARS || this.readSummary(text)
    return true
  }

  shortcut(): Shortcut | undefined {
    if (this.block) return undefined
    return {
      pattern: passLines,
      takeLine: (text, from, to) =>
        this.result('PASS', text.slice(from + 'PASS: '.length, text.lastIndexOf('(', to) - 1), 0),
      // Only the last line's count of the tests that are left matters, and reading numbers is slow.
      skipped: ({ text }) => {
        const [done, all] = text.slice(text.lastIndexOf('(')).match(/\d+/g) ?? []
        if (this.session) this.session.unrun = Number(all) - Number(done)
      }
    }
  }

  close(): void {
    const attempt = this.block && this.failed.get(this.block.name)
    if (this.block && attempt?.failure) attempt.failure = litFailure(attempt.failure.kind, this.block.lines)
    this.block = undefined
  }

  private begin(): TestSession {
    this.failed = new Map()
    this.namedPasses = 0
    this.counted = { skipped: 0, failed: 0 }
    return (this.session = this.output.begin('lit'))
  }

  private fail(session: TestSession, name: string, kind: FailureKind): void {
    session.passed = false
    this.failed.set(detach(name), this.output.record(session, name, 'failed', undefined, litFailure(kind, []), keyOf))
  }

  private result(result: string, name: string, left: number): boolean {
    const session = this.session && !this.session.finished ? this.session : this.begin()
    const status = NOT_FAILING.get(result)
    session.unrun = left
    if (result === 'FLAKYPASS') this.output.record(session, name, 'failed', undefined, describe('failure', []), keyOf)
    if (result === 'PASS') this.namedPasses++
    if (status === 'passed') this.output.pass(session, name, undefined, keyOf)
    else if (status) this.output.record(session, name, status, undefined, undefined, keyOf)
    else this.fail(session, name, FAILING.get(result) ?? 'failure')
    return true
  }

  private readSummary(text: string): boolean {
    const list = /^([A-Za-z ]{1,30}) Tests \(\d+\):$/.exec(text)
    const session = this.session ?? (list && this.begin())
    if (!session) return false
    const isListed = this.listing !== undefined && /^ +\S.* :: /.test(text)
    const kind = LISTS.get(this.listing ?? '')
    const count = this.inCounts ? COUNT.exec(text) : null
    if (!count && text !== '') this.inCounts = /^(?:Testing Time|Total Discovered Tests): /.test(text)
    if (!isListed) this.listing = list?.[1]
    if (isListed && kind && !this.failed.has(text.trim())) this.fail(session, text.trim(), kind)
    else if (count) this.count(session, count[1] ?? '', Number(count[2]))
    else if (STOPPED.test(text)) session.stoppedEarly = true
    else if (this.inCounts && text !== '')
      Object.assign(session, { finished: true, passed: this.failed.size === 0, unrun: 0 })
    else return isListed || list !== null || /^\d+ warning\(s\) in tests$/.test(text)
    return true
  }

  /** Reads one row of the summary's counts. */
  private count(session: TestSession, heading: string, tests: number): void {
    if (heading === 'Skipped' && session.stoppedEarly) session.unrun = tests
    if (/^Passe[ds] With Retry$/.test(heading)) return
    if (/^(?:Passed|Expected Passes)$/.test(heading)) {
      if (tests <= this.namedPasses) return
      session.namesPasses = false
      session.unnamedPasses += tests - this.namedPasses
    } else if (/^(?:Unsupported|Skipped|Excluded|Expectedly Failed|Expected Failures)$/.test(heading)) {
      session.skipped = Math.max(session.skipped, (this.counted.skipped += tests))
    } else {
      session.passed = false
      session.unnamedFailures = Math.max(0, (this.counted.failed += tests) - this.failed.size) || undefined
    }
  }
}

export const litConsole: ConsoleFormat = {
  opens: /^(?:-- Testing: \d|(?:Failed|Unresolved|Timed Out) Tests \(\d+\):$|[A-Z]{4,11}: \S.{0,200} :: .*\(\d+ of \d)/,
  open: output => new LitReader(output)
}
