import type { TestSession, Failure, FailureKind, TestAttempt } from '../../model/tests.ts'
import { describe, errorLinesOf } from '../../output/describe.ts'
import { gather } from '../../output/in-flight.ts'
import { detach } from '../../output/lines.ts'
import type { Output, ConsoleReader, ConsoleFormat } from '../../output/output.ts'

const RESULT = /^([A-Z]{4,11}): (\S.{0,200}? :: .+?) \((\d+) of (\d+)(?:, \d+ of \d+ attempts)?\)$/
const STARS = '*'.repeat(20)
const FAILING: Record<string, FailureKind> = {
  FAIL: 'failure',
  XPASS: 'unexpected-pass',
  TIMEOUT: 'timeout',
  UNRESOLVED: 'not-started'
}
const LISTS: Record<string, FailureKind> = {
  Failed: 'failure',
  Failing: 'failure',
  'Unexpectedly Passed': 'unexpected-pass',
  'Timed Out': 'timeout',
  Unresolved: 'not-started'
}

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
  const printed = (dump < 0 ? lines : lines.slice(0, dump)).filter(
    line => !/^(?:--$|Script:$|(?:# |: ')?RUN: |\+ |\$ )/.test(line)
  )
  const failure = describe(kind, errorLinesOf(printed))
  return failure.frame ? { ...failure, kind: 'crash' } : failure
}

class LitReader implements ConsoleReader {
  private session: TestSession | undefined
  private failed = new Map<string, TestAttempt | undefined>()
  private block: { name: string; lines: string[] } | undefined
  private listing: FailureKind | undefined
  private named = 0
  private skips = 0

  constructor(private readonly output: Output) {}

  read(text: string): boolean {
    if (this.block && text !== STARS && !RESULT.test(text)) return (gather(this.block.lines, text), true)
    this.close()
    const result = RESULT.exec(text)
    if (result?.[1] && result[2]) return this.result(result[1], result[2], Number(result[4]) - Number(result[3]))
    const heading = /^\*{20} TEST '(.*)' FAILED \*/.exec(text)
    if (heading?.[1]) this.block = { name: heading[1], lines: [] }
    else if (text.startsWith('-- Testing: ')) this.begin().unrun = Number(/\d+/.exec(text)?.[0] ?? 0)
    else return this.readSummary(text)
    return true
  }

  close(): void {
    const attempt = this.block && this.failed.get(this.block.name)
    if (this.block && attempt?.failure) attempt.failure = litFailure(attempt.failure.kind, this.block.lines)
    this.block = undefined
  }

  private begin(): TestSession {
    this.failed = new Map()
    this.named = this.skips = 0
    return (this.session = this.output.begin('lit'))
  }

  private fail(session: TestSession, name: string, kind: FailureKind): void {
    session.passed = false
    this.failed.set(detach(name), this.output.record(session, name, 'failed', undefined, litFailure(kind, []), keyOf))
  }

  private result(result: string, name: string, left: number): boolean {
    const session = this.session && !this.session.finished ? this.session : this.begin()
    const kind = result === 'PASS' ? undefined : FAILING[result]
    session.unrun = left
    if (result === 'FLAKYPASS') this.output.record(session, name, 'failed', undefined, describe('failure', []), keyOf)
    if (result === 'PASS') this.named++
    if (kind) this.fail(session, name, kind)
    else
      this.output.record(
        session,
        name,
        result === 'PASS' || result === 'XFAIL' || result === 'FLAKYPASS' ? 'passed' : 'skipped',
        undefined,
        undefined,
        keyOf
      )
    return true
  }

  private readSummary(text: string): boolean {
    const list = /^([A-Za-z ]{1,30}) Tests \(\d+\):$/.exec(text)
    const session = this.session ?? (list && this.begin())
    if (!session) return false
    const skips = /^ {2}(?:Unsupported|Skipped|Excluded)(?: Tests)? *: +(\d+)/.exec(text)
    const passes = /^ {2}(?:Passed|Expected Passes) *: +(\d+)/.exec(text)
    if (skips) session.skipped = Math.max(session.skipped, (this.skips += Number(skips[1])))
    else if (list) this.listing = LISTS[list[1] ?? '']
    else if (this.listing && /^ +\S.* :: /.test(text)) {
      if (!this.failed.has(text.trim())) this.fail(session, text.trim(), this.listing)
    } else if (/^(?:Testing Time|Total Discovered Tests): /.test(text)) {
      Object.assign(session, { finished: true, passed: this.failed.size === 0, unrun: 0 })
    } else if (passes && Number(passes[1]) > this.named) {
      Object.assign(session, {
        namesPasses: false,
        unnamedPasses: session.unnamedPasses + Number(passes[1]) - this.named
      })
    } else {
      this.listing = undefined
      return false
    }
    return true
  }
}

export const litConsole: ConsoleFormat = {
  opens: /^(?:-- Testing: \d|(?:Failed|Unresolved|Timed Out) Tests \(\d+\):$|[A-Z]{4,11}: \S.{0,200} :: .*\(\d+ of \d)/,
  open: output => new LitReader(output)
}
