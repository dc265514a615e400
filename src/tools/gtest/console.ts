import type { TestSession, Failure, Status } from '../../model/tests.ts'
import { describe } from '../../output/describe.ts'
import { gather, interrupted, type InFlight } from '../../output/in-flight.ts'
import { detach, msBetween, type Stamp } from '../../output/lines.ts'
import type { OutputEnd, Output, ConsoleReader, RunningTest, ConsoleFormat } from '../../output/output.ts'

const MARKER = /\[(?: RUN {6}| {7}OK | {2}FAILED {2}| {2}SKIPPED | {2}PASSED {2}|={10}|-{10})\] /g
const MARKER_CHARS = '[ RUN      ] '.length
const ASSERTION = /(?::\d+|unknown file): Failure$|(?:\(\d+\)|^unknown file): error: /
const CASE_NAME = /^[^\s.]+\.\S+$/
const OUTSIDE_SUITES = 'NonTestSuiteFailure'

/** `Suite.Case`, without what GoogleTest prints after it. */
function nameIn(label: string): string {
  const space = label.indexOf(' ')
  return space < 0 ? label : label.slice(0, label[space - 1] === ',' ? space - 1 : space)
}

/** From a closing `(12 ms)`. */
function durationIn(label: string): number | undefined {
  let ms = 0
  let at = label.length - 5
  for (let scale = 1, digit; (digit = label.charCodeAt(at) - 48) >= 0 && digit <= 9; scale *= 10, at--)
    ms += digit * scale
  return label[at] === '(' && at < label.length - 5 && label.endsWith(' ms)') ? ms : undefined
}

class GtestReader implements ConsoleReader {
  private session: TestSession | undefined
  private running: InFlight | undefined
  /** Cases that never got a result. They crashed, unless the step ends well: Bazel interleaves programs. */
  private readonly abandoned = new Map<string, { session: TestSession; failure: Failure }>()
  private failed = new Set<string>()
  private assertions: string[] = []
  private suite = OUTSIDE_SUITES
  private named = 0
  private seed: number | undefined
  private repeated = false
  private startupMs: number | undefined

  constructor(private readonly output: Output) {
    this.startupMs = msBetween(output.tail.stamp(1), output.tail.stamp(0))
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
        return /^\d+ tests?\b/.test(label) ? this.tallySkips(label) : this.finish(label, 'skipped')
      case 'P':
        return this.tally(label)
      case '=':
        return this.frame(label)
      default:
        if (!this.running) this.blameSuite()
        this.suite = /^\d+ tests? from ([^\s,]+)/.exec(label)?.[1] ?? OUTSIDE_SUITES
        return true
    }
  }

  inFlight(): RunningTest[] {
    return this.running && this.session ? [{ name: this.running.name, session: this.session }] : []
  }

  close(end: OutputEnd): void {
    if (!end.kind) return
    const { running, output } = this
    for (const [name, { session, failure }] of this.abandoned)
      output.record(session, name, 'failed', undefined, failure)
    if (!running) return this.blameSuite()
    const printed = this.assertions.length > 0 ? this.assertions : undefined
    // An assertion that failed before a limit struck is a failure whatever becomes of the limit.
    const failure =
      printed && end.kind === 'cut-off' ? describe('failure', printed) : interrupted(output, running, end, printed)
    output.record(this.current(), running.name, 'failed', undefined, failure)
  }

  private readOther(text: string): boolean {
    if (
      this.assertions.length > 0 ||
      ((text.endsWith('Failure') || text.includes(': error: ')) && ASSERTION.test(text))
    ) {
      if (this.running || !this.session?.finished) gather(this.assertions, text)
    } else if (!this.running) {
      const seed = /^Note: Randomizing tests' orders with a seed of (\d+)/.exec(text)
      if (seed) this.seed = Number(seed[1])
      this.repeated ||= text.startsWith('Repeating all tests (iteration')
    }
    // In a step, another tool may follow a program that has crashed; in a ctest entry, nothing does.
    return this.running !== undefined && this.output.place.entry !== undefined
  }

  private current(): TestSession {
    if (this.session && !this.session.finished) return this.session
    return this.begin()
  }

  private begin(): TestSession {
    const { seed, repeated, startupMs } = this
    this.session = Object.assign(this.output.begin('gtest'), { seed, repeated, startupMs })
    this.seed = this.startupMs = undefined
    this.repeated = false
    this.failed = new Set()
    this.named = 0
    return this.session
  }

  private start(name: string, stamp: Stamp): boolean {
    if (this.running) this.abandon(this.running)
    else if (this.assertions.length > 0) this.blameSuite()
    const session = this.current()
    if (session.unrun > 0) session.unrun--
    this.output.inTest = true
    this.running = { name, stamp, from: this.output.tail.count }
    return true
  }

  private abandon(test: InFlight): void {
    const printed = this.output.tail.since(test.from).slice(0, -1)
    const failure = interrupted(this.output, test, { kind: 'crash', stamp: '', elapsedMs: undefined }, printed)
    this.abandoned.set(detach(test.name), { session: this.current(), failure })
    this.running = undefined
    this.assertions = []
  }

  private finish(label: string, status: Status): boolean {
    const name = nameIn(label)
    const durationMs = durationIn(label)
    const ends = name === this.running?.name
    if (!ends && durationMs === undefined) return status === 'failed' ? this.listed(name) : this.session !== undefined
    if (!ends && !CASE_NAME.test(name)) return false
    const session = this.current()
    if (status === 'failed') this.failed.add(name)
    if (status === 'passed') this.named++
    const failure = status === 'failed' ? this.describe(ends ? this.running : undefined) : undefined
    this.output.record(session, name, status, durationMs, failure)
    if (ends) this.running = undefined
    else this.abandoned.delete(name)
    if (this.assertions.length > 0) this.assertions = []
    return true
  }

  private describe(test: InFlight | undefined): Failure {
    const printed = test ? this.output.tail.since(test.from).slice(0, -1) : []
    const before = printed.length - this.assertions.length
    return describe('failure', this.assertions, {
      shown: before > 0 ? printed.slice(Math.max(0, before - 4)) : undefined
    })
  }

  /** The closing list names failures again; it matters where their own lines were lost. */
  private listed(label: string): boolean {
    const { session } = this
    if (!session?.finished) return false
    const isSuite = /^[\w/]+:$/.test(label)
    const name = isSuite ? label.slice(0, -1) : label
    session.passed = false
    if (this.failed.has(name) || !(isSuite || CASE_NAME.test(name))) return true
    this.failed.add(name)
    this.abandoned.delete(name)
    this.output.record(session, name, 'failed', undefined, describe(isSuite ? 'not-started' : 'failure', []))
    return true
  }

  private tally(label: string): boolean {
    if (!this.session) return true
    const unnamed = Number.parseInt(label) - this.named
    if (unnamed > 0)
      Object.assign(this.session, { namesPasses: false, unnamedPasses: this.session.unnamedPasses + unnamed })
    return true
  }

  private tallySkips(label: string): boolean {
    if (this.session) this.session.skipped = Number.parseInt(label)
    return true
  }

  private frame(label: string): boolean {
    const planned = /^Running (\d+) tests? from/.exec(label)
    if (!planned && !/^\d+ tests? from .* ran\./.test(label)) return false
    if (this.running) this.abandon(this.running)
    this.blameSuite()
    if (planned) this.begin().unrun = Number(planned[1])
    else Object.assign(this.current(), { finished: true, passed: this.failed.size === 0, unrun: 0 })
    return true
  }

  /** An assertion outside any case failed in the set-up or tear-down of a suite or of the program. */
  private blameSuite(): void {
    if (this.assertions.length === 0) return
    const session = this.current()
    this.failed.add(this.suite)
    this.output.record(session, this.suite, 'failed', undefined, describe('not-started', this.assertions))
    this.assertions = []
  }
}

export const gtestConsole: ConsoleFormat = {
  opens:
    /^(?:Running main\(\) from |Note: (?:Google Test filter|Randomizing tests|This is test shard)|Repeating all tests \(|(?:\S{1,40} (?: {0,20}\| )?)?\[(?:={10}\] (?:Running )?\d+ tests? from| RUN {6}\] | {2}FAILED {2}\] [^\s.]+\.\S.* ms\)$))/,
  open: output => new GtestReader(output)
}
