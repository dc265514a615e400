import { redact } from '../../../text/redact.ts'
import type { TestAttempt, TestSession } from '../../../model/tests.ts'
import { describe } from '../../console/describe.ts'
import { gather } from '../../console/in-flight.ts'
import { detach } from '../../console/lines.ts'
import type { ConsoleFormat, ConsoleReader, Output, OutputEnd } from '../../console/output.ts'
import { catch2Failure } from './junit.ts'

const RULE = '-'.repeat(79)
const HEADING_LINES = 12
const ASSERTION = /(?::\d+|\(\d+\)): FAILED:$/
const SUMMARY = /^(?:All tests passed \(.*?(\d+) test cases?\)|test cases: +\d+ *\|(.*)|(No tests ran)$)/
const BANNER = /^(?:~{79}$|\S{1,200} is a Catch2? v\d|Randomness seeded to: (\d+))/
const MOST_FAILURES = /(?:^| )(?:-x|--abortx)[ =](\d+)\b/m
const FRAMING = /^(?:([.=~])\1{78}$|assertions: +(?:\d|- none)|Run with -\? for options)/

interface FailedCase {
  lines: string[]
  recorded: TestAttempt | undefined
  /** How many of the lines its failure was made from. */
  described?: number
}

/** Catch2 names only the cases that fail, once for each failing section. */
class Catch2Reader implements ConsoleReader {
  private session: TestSession | undefined
  private failures = new Map<string, FailedCase>()
  private heading: string[] | undefined
  private name = ''
  /** The case whose failed assertion is being read. */
  private failing: FailedCase | undefined
  private preamble: Pick<TestSession, 'seed' | 'filter'> = {}
  /** Other programs print rules too, so a heading is Catch2's only after its banner. */
  private sawBanner = false
  private afterHeading = false
  /** The finished run with the most failed assertions, which `--abortx` may have ended. */
  private worst: { session: TestSession; assertions: number } | undefined
  private assertions = 0

  constructor(private readonly output: Output) {}

  get idle(): boolean {
    return !this.heading && !this.name && !this.sawBanner
  }

  read(text: string): boolean {
    const { afterHeading } = this
    this.afterHeading = false
    if (text === RULE) this.readRule()
    else if (this.heading) this.heading = this.heading.length < HEADING_LINES ? [...this.heading, text] : undefined
    else if (this.name && ASSERTION.test(text)) return this.startFailure(text)
    else if (this.failing && text !== '') return (gather(this.failing.lines, text), true)
    else {
      this.endFailure()
      return this.readFrame(text) || (afterHeading && this.sawBanner)
    }
    return this.sawBanner
  }

  close(end: OutputEnd): void {
    this.endFailure()
    // Version 3 prints its seed at the start, so a program that exits before any failure still shows that it began.
    if (this.preamble.seed !== undefined && !end.cut) this.current()
    if (this.worst && this.worst.assertions >= Number(MOST_FAILURES.exec(this.output.command)?.[1]))
      this.worst.session.stoppedEarly = true
  }

  private readRule(): void {
    this.endFailure()
    // A long name wraps at the margin; sections are indented under it.
    if (this.heading) this.name = detach(this.heading.filter(line => !line.startsWith(' ')).join(' '))
    this.afterHeading = this.heading !== undefined
    this.heading = this.heading ? undefined : []
  }

  private current(): TestSession {
    return (this.session ??= Object.assign(this.output.begin('catch2'), this.preamble, { namesPasses: false }))
  }

  private startFailure(text: string): true {
    this.failing = this.failures.get(this.name) ?? {
      lines: [],
      recorded: this.output.record(this.current(), this.name, 'failed', undefined, describe('failure', [text]))
    }
    this.failures.set(this.name, this.failing)
    this.assertions++
    gather(this.failing.lines, text)
    return true
  }

  private endFailure(): void {
    const { failing } = this
    this.failing = undefined
    // `gather` stops adding lines at some point, so thousands of assertions are not each described anew.
    if (!failing?.recorded || failing.described === failing.lines.length) return
    failing.recorded.failure = catch2Failure(failing.lines)
    failing.described = failing.lines.length
    // After a fatal signal Catch2 prints its summary, and runs nothing more.
    if (failing.recorded.failure.kind === 'crash') failing.recorded.session.stoppedEarly = true
  }

  /**
   * A case tagged [!mayfail] is printed like any other failure. The only sign of the tag is that the program passes.
   */
  private allowFailures(): void {
    for (const { recorded } of this.failures.values())
      if (recorded) Object.assign(recorded, { status: 'skipped', failure: undefined })
    this.failures.clear()
  }

  private readFrame(text: string): boolean {
    const banner = BANNER.exec(text)
    const summary = SUMMARY.exec(text)
    if (banner && this.beginsAnotherProgram(text)) this.leave()
    if (banner?.[1]) this.preamble.seed = Number(banner[1])
    if (text.startsWith('Filters: ')) this.preamble.filter = detach(redact(text.slice('Filters: '.length)))
    this.sawBanner ||= banner !== null
    if (summary && (!summary[3] || this.sawBanner || this.preamble.filter)) this.finish(summary)
    return banner !== null || summary !== null || FRAMING.test(text)
  }

  /** Whether this banner starts a new program, which means that the previous one ended without a summary. */
  private beginsAnotherProgram(banner: string): boolean {
    if (banner.startsWith('Randomness') && this.preamble.seed !== undefined) return true
    return this.session !== undefined && !banner.startsWith('~')
  }

  private finish([, allPassed, counts = '', ranNothing]: RegExpExecArray): void {
    const countOf = (outcome: string): number => Number(new RegExp(`(\\d+) ${outcome}`).exec(counts)?.[1] ?? 0)
    const failed = countOf('failed(?! as)')
    if (failed === 0) this.allowFailures()
    Object.assign(this.current(), {
      finished: true,
      passed: failed === 0 && !ranNothing,
      unnamedPasses: Number(allPassed ?? countOf('passed')),
      skipped: countOf('skipped'),
      unnamedFailures: Math.max(0, failed - this.failures.size) || undefined
    })
    if (this.assertions > (this.worst?.assertions ?? 0))
      this.worst = { session: this.current(), assertions: this.assertions }
    this.leave()
  }

  private leave(): void {
    this.current()
    this.session = undefined
    this.assertions = 0
    this.failures = new Map()
    this.preamble = {}
    this.name = ''
    this.sawBanner = false
  }
}

export const catch2Console: ConsoleFormat = {
  opens:
    /^(?:-{79}$|~{79}$|Randomness seeded to: |Filters: |All tests passed \(|test cases: +\d|assertions: +[\d-]|No tests ran$)/,
  open: output => new Catch2Reader(output)
}
