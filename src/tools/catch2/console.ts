import type { TestSession } from '../../model/tests.ts'
import { describe } from '../../output/describe.ts'
import { gather } from '../../output/in-flight.ts'
import type { OutputEnd, Output, ConsoleReader, ConsoleFormat } from '../../output/output.ts'

const RULE = '-'.repeat(79)
const SUMMARY = /^(?:All tests passed \(.*?(\d+) test cases?\)|test cases: +\d+ *\|(.*))/

/** Catch2 names only the cases that fail, once for each failing section. */
class Catch2Reader implements ConsoleReader {
  private session: TestSession | undefined
  private readonly failures = new Map<string, string[]>()
  private heading: string[] | undefined
  private name = ''
  private lines: string[] | undefined
  private seed: number | undefined

  constructor(private readonly output: Output) {}

  read(text: string): boolean {
    if (text === RULE) this.rule()
    else if (this.heading) this.heading = this.heading.length < 12 ? [...this.heading, text] : undefined
    else if (this.name && /(?::\d+|\(\d+\)): FAILED:$/.test(text)) {
      this.lines = this.failures.get(this.name) ?? []
      this.failures.set(this.name, this.lines)
      gather(this.lines, text)
    } else if (text === '') this.lines = undefined
    else if (this.lines) gather(this.lines, text)
    else this.readFrame(text)
    return false
  }

  close(end: OutputEnd): void {
    if (end.kind && this.failures.size > 0) this.report()
  }

  private rule(): void {
    // A long name wraps at the margin; sections are indented under it.
    if (this.heading) this.name = this.heading.filter(line => !line.startsWith(' ')).join(' ')
    this.heading = this.heading ? undefined : []
    this.lines = undefined
  }

  private readFrame(text: string): void {
    const seed = /^Randomness seeded to: (\d+)/.exec(text)
    if (seed) this.seed = Number(seed[1])
    const [summary, allPassed, counts = ''] = SUMMARY.exec(text) ?? []
    if (!summary) return
    const passed = !/\d failed(?! as)/.test(counts)
    const countOf = (outcome: string): number => Number(new RegExp(`(\\d+) ${outcome}`).exec(counts)?.[1] ?? 0)
    // Cases tagged [!mayfail] print like any other failure.
    if (passed) this.failures.clear()
    const unnamedPasses = Number(allPassed ?? countOf('passed'))
    Object.assign(this.report(), { finished: true, passed, unnamedPasses, skipped: countOf('skipped') })
    this.session = undefined
  }

  private report(): TestSession {
    this.session ??= Object.assign(this.output.begin('catch2'), { namesPasses: false, seed: this.seed })
    for (const [name, lines] of this.failures) {
      const kind = lines.some(line => line.includes('fatal error condition')) ? 'crash' : 'failure'
      this.output.record(this.session, name, 'failed', undefined, describe(kind, lines))
    }
    this.failures.clear()
    return this.session
  }
}

export const catch2Console: ConsoleFormat = {
  opens: /^(?:-{79}$|Randomness seeded to: |All tests passed \(|test cases: +\d)/,
  open: output => new Catch2Reader(output)
}
