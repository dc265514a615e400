import { errorLinesOf } from '../../output/describe.ts'
import { gather } from '../../output/in-flight.ts'
import { detach } from '../../output/lines.ts'
import type { OutputEnd } from '../../output/output.ts'
import { durationOf } from '../patterns/grammar.ts'
import type { FailedTest } from '../patterns/results.ts'
import type { TestRun } from '../patterns/test-run.ts'
import { PANIC_LINE, parentsOf, RACE, testsInPanic, withoutParents } from './failures.ts'

const KEPT_LINES = 400
const LINES_BEFORE = 30

/** Follows the tests of one package after another. Go names a package only when its tests have ended. */
export class PackageRun {
  /** The test that is printing. */
  current = ''
  /** Whether Go has named a package. It does not when a test program is run by itself, or under gotestsum. */
  sawPackageLine = false
  /** Whether the program has printed its verdict, and the line that names its package has not come yet. */
  private awaitsPackageLine = false
  /** The race detector's reports, which come before the failure that they cause. */
  private races: string[] = []
  /** What each running test has printed. The empty name holds what belongs to no test. */
  private readonly printed = new Map<string, string[]>()
  /** What was printed just before each failure. It is all that explains a failure whose test logged nothing. */
  private readonly printedBefore = new Map<FailedTest, string[]>()
  private resultIndent = 0
  private panic: { lines: string[]; after: FailedTest | undefined } | undefined

  constructor(private readonly run: TestRun) {}

  print(text: string): void {
    let lines = this.printed.get(this.current)
    if (!lines) this.printed.set(this.current, (lines = []))
    // The error is mostly at the end of a long log.
    if (lines.push(text) > KEPT_LINES) lines.splice(KEPT_LINES / 4, KEPT_LINES / 2)
  }

  result(indent: string, word: string, name: string, seconds: string): void {
    const { run, printed } = this
    const announced = run.running.has(name)
    const durationMs = Number(seconds) * 1000
    // A program does not go on after a panic, so that one was only printed.
    this.panic = undefined
    this.awaitsPackageLine = false
    if (word === 'PASS') run.pass(name, durationMs)
    else if (word === 'SKIP') run.skip(name)
    else {
      // A log that starts in the middle of a test lacks the line that names it.
      const before = announced || run.active ? [] : run.output.tail.since().slice(0, -1)
      const unclaimed = announced ? [] : (printed.get('') ?? before).slice(-LINES_BEFORE)
      const lines = printed.get(name) ?? before.slice(before.findLastIndex(line => !/^\s/.test(line)) + 1)
      const failure = run.fail(name, 'failure', durationMs)
      for (const line of [...this.races.splice(0), ...lines]) gather(failure.lines, line)
      if (unclaimed.length > 0) this.printedBefore.set(failure, unclaimed.map(detach))
    }
    if (printed.size > 0) printed.delete(name)
    this.current = word === 'FAIL' ? name : ''
    this.resultIndent = indent.length
  }

  countPasses(count: number): void {
    this.run.results.countPasses(count)
    this.current = ''
    this.panic = undefined
  }

  /** Without `-v`, a test's lines follow its result. Those of a parent may follow its subtests, less indented. */
  indented(text: string): void {
    const { run, current } = this
    if (run.running.has(current) || !run.latest?.failureOf(current)) return this.print(text)
    const depth = (text.length - text.replace(/^ +/, '').length) / 4 - 1
    const name = depth < this.resultIndent / 4 ? (parentsOf(current)[depth] ?? current) : current
    gather((run.latest.failureOf(name) ?? run.latest.failureOf(current))?.lines ?? [], text)
  }

  beginPanic(text: string): void {
    const after = this.run.active ? this.run.results.failureOf(this.current) : undefined
    this.panic = { lines: [detach(text)], after }
    if (this.run.active || text.startsWith('panic: test timed out')) this.run.collect(this.panic.lines, PANIC_LINE)
  }

  beginRace(): void {
    gather(this.races, RACE)
    this.run.collect(this.races, /^(?: {2}|$|(?:Previous |Read|Write|Goroutine|Mutex))/)
  }

  /** The program has run all of its tests. */
  verdict(): void {
    // While a test runs, the word comes from a program that the test has started.
    if (this.run.running.size > 0) return
    this.panic = undefined
    this.endTests({ kind: undefined, stamp: this.run.stamp, elapsedMs: undefined })
    this.run.finish()
    this.current = ''
    this.awaitsPackageLine = true
  }

  /** A line that is not Go's, or not surely so. Returns whether it goes on with a panic. */
  other(text: string): boolean {
    const { panic } = this
    const inPanic = panic !== undefined && PANIC_LINE.test(text)
    if (inPanic) gather(panic.lines, text)
    else if (this.run.active || this.awaitsPackageLine) this.print(text)
    return inPanic && text !== ''
  }

  /** `note` is what follows the time, such as `[no tests to run]`. `buildErrors` are those of a package that has any. */
  end(passed: boolean, name: string, note: string, buildErrors?: string[]): void {
    const { run } = this
    if (this.awaitsPackageLine && !buildErrors) run.resume()
    const { results } = run
    if (passed) this.panic = undefined
    else this.endTests({ kind: 'crash', stamp: run.stamp, elapsedMs: undefined })
    // Without `-v` Go counts nothing, so a package that passes stands for one test.
    const quietPasses = Number(passed && results.isEmpty && !note.includes('no tests to run'))
    results.relabel(name, `${name}.`)
    if (!passed && results.failures.length === 0) {
      const failure = run.fail(name, buildErrors ? 'not-started' : this.panic ? 'crash' : 'failure')
      failure.lines =
        buildErrors ??
        this.panic?.lines ??
        (this.races.length > 0 ? this.races : errorLinesOf(this.printed.get('') ?? []))
    }
    run.finish({ passed: quietPasses, passesUncounted: quietPasses > 0 })
    this.printed.clear()
    this.current = ''
    this.panic = undefined
    this.races = []
    this.sawPackageLine = true
    this.awaitsPackageLine = false
  }

  /** Gives a panic to the tests that it ended, and leaves only the innermost of those that failed or still run. */
  endTests(end: OutputEnd): void {
    const { run, panic } = this
    const running = withoutParents([...run.running.keys()])
    if (panic) {
      const limit = /^panic: test timed out after (\S+)/.exec(panic.lines[0] ?? '')?.[1]
      const named = withoutParents(testsInPanic(panic.lines))
      const inFlight = running.filter(name => named.some(test => name === test || name.startsWith(`${test}/`)))
      const candidates = [inFlight, named, running].find(names => names.length > 0) ?? []
      const failures = panic.after && !limit ? [panic.after] : candidates.map(name => run.fail(name))
      for (const failure of failures) {
        const printed = this.printed.get(failure.attempt.name) ?? []
        failure.lines = [...failure.lines, ...printed, ...panic.lines]
        Object.assign(failure, limit ? { kind: 'timeout', durationMs: durationOf(limit) } : { kind: 'crash' })
      }
      run.running.clear()
      run.note({ stoppedEarly: true })
    }
    for (const name of run.running.keys()) if (!running.includes(name)) run.running.delete(name)
    if (end.kind && run.running.size > 0) {
      run.note({ stoppedEarly: true })
      run.interrupt(end)
    }
    const failures = run.latest?.failures ?? []
    const parents = new Set(failures.flatMap(({ attempt }) => parentsOf(attempt.name)))
    for (const failure of failures) {
      const hasMessage = failure.lines.some(
        line => /^\s+\S/.test(line) && !/subtest may have called FailNow/.test(line)
      )
      if (
        !hasMessage &&
        failure.kind === 'failure' &&
        (parents.has(failure.attempt.name) || this.wrapsFailedSuite(failure))
      )
        run.latest?.withdraw(failure)
      else if (failure.lines.length === 0) failure.lines = errorLinesOf(this.printedBefore.get(failure) ?? [])
    }
    this.printedBefore.clear()
  }

  /** A framework such as Ginkgo runs its whole suite in one Go test, and names the failures itself. */
  private wrapsFailedSuite(failure: FailedTest): boolean {
    const [previous, last] = this.run.output.testAttempts.slice(-2)
    return last === failure.attempt && previous?.session.harness === 'ginkgo' && previous.status === 'failed'
  }
}
