import { errorLinesOf } from '../../console/describe.ts'
import { gather } from '../../console/in-flight.ts'
import { detach } from '../../console/lines.ts'
import type { OutputEnd } from '../../console/output.ts'
import type { TestRun } from '../patterns/test-run.ts'
import {
  AFTER_TESTS,
  describeTimeout,
  ENDED_PARENT,
  PANIC_LINE,
  parentsOf,
  RACE,
  testsInPanic,
  withoutParents
} from './failures.ts'
import type { FailedTest } from '../patterns/groups.ts'

const LINES_BEFORE = 30
/** What follows the output of a failed example, which is not indented. */
const END_OF_EXAMPLE = /^(?:=== [A-Z]+ |--- (?:PASS|FAIL|SKIP): |FAIL(?:$|\s+\S+\.Example|\t)|panic: |[✓✖] {2})/
/** The lines that Go itself prints between a program's verdict and the line that names its package. */
const WIND_DOWN = /^(?:coverage: |exit status 1$|\s*$)/
const VERDICT = /^(?:PASS|FAIL)$/
/** A passing test's lines are dropped, so they are copied only once there are this many. */
const UNCOPIED_LINES = 400
/** The last line of a package. With `-cover`, that of a package without tests has no first word. */
export const PACKAGE_LINE = /^(?:(?:ok|FAIL|\?)(?: {0,3}\t| {2,})\S|\s+\S+\s+coverage: )/
const VERBOSE = /\bgo test\b[^&|;\n]* -v(?:\s|$)/
/** Lines after the tests that make a failure of their own. Any others are compared with the tests' failures. */
const SAYS_FAILURE = /\b(?:error|fail|fatal|leak|unexpected)|goleak|Sanitizer/i

/** Follows the tests of one package after another. Go names a package only when its tests have ended. */
export class PackageRun {
  /** The test that is printing. */
  current = ''
  /** Whether Go has named a package. It does not when a test program is run by itself, or under gotestsum. */
  sawPackageLine = false
  readonly passedPackages = new Set<string>()
  private readonly failedPackages = new Set<string>()
  private readonly withdrawn = new WeakSet<FailedTest>()
  /** Whether a line `PASS` or `FAIL` has come since the last package, even while tests were running. */
  private sawVerdict = false
  /** The time of the package's tests that have ended, until one runs in parallel. */
  private spentMs: number | undefined = 0
  /** Whether the program has printed its verdict, and the line that names its package has not come yet. */
  awaitsPackageLine = false
  /** The race detector's reports, which come before the failure that they cause. */
  private races: string[] = []
  /** What each running test has printed. The empty name holds what belongs to no test. */
  private readonly printed = new Map<string, string[]>()
  /** What was printed just before each failure. It is all that explains a failure whose test logged nothing. */
  private readonly printedBefore = new Map<FailedTest, string[]>()
  private resultIndent = 0
  private panic: { lines: string[]; after: FailedTest | undefined } | undefined

  /** `isStream` says that the lines are those of one package, taken from the events of `-json`. */
  constructor(
    private readonly run: TestRun,
    private readonly isStream = false
  ) {}

  print(text: string): void {
    let lines = this.printed.get(this.current)
    if (!lines) this.printed.set(this.current, (lines = []))
    if (lines.length < UNCOPIED_LINES) lines.push(text)
    else gather(lines, text)
  }

  pause(name: string): void {
    this.run.running.delete(name)
    this.spentMs = undefined
  }

  withdraw(failure: FailedTest): void {
    this.withdrawn.add(failure)
    this.run.latest?.withdraw(failure)
  }

  isWithdrawn(failure: FailedTest): boolean {
    return this.withdrawn.has(failure)
  }

  /** The failed package that gotestsum calls `path`, which lacks the module's path and is `.` for its root. */
  failedPackage(path: string): string | undefined {
    const names = [...this.failedPackages].filter(name => path === '.' || `/${name}`.endsWith(`/${path}`))
    return names.sort((a, b) => a.length - b.length)[0]
  }

  result(indent: string, word: string, name: string, seconds: string): void {
    const { run, printed } = this
    const announced = run.running.has(name)
    const durationMs = Number(seconds) * 1000
    // A real panic ends the program. Since a result has followed, an earlier `panic:` line was only a test's output.
    this.panic = undefined
    this.awaitsPackageLine = false
    if (this.spentMs !== undefined && durationMs > 0 && !name.includes('/')) this.spentMs += durationMs
    if (word === 'PASS') run.pass(name, durationMs)
    else if (word === 'SKIP') run.skip(name)
    else {
      // A log that starts in the middle of a test lacks the line that names it.
      const before = announced || run.active ? [] : run.output.tail.since().slice(0, -1)
      const unclaimed = announced ? [] : (printed.get('') ?? before).slice(-LINES_BEFORE)
      const lines = printed.get(name) ?? before.slice(before.findLastIndex(line => !/^\s/.test(line)) + 1)
      const failure = run.fail(name, 'failure', durationMs)
      for (const line of [...this.races.splice(0), ...lines]) gather(failure.lines, line)
      if (name.startsWith('Example')) run.collect(failure.lines, text => !END_OF_EXAMPLE.test(text))
      else if (unclaimed.length > 0) this.printedBefore.set(failure, unclaimed.map(detach))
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
    this.sawVerdict = true
    // While a test runs, the word comes from a program that the test has started.
    if (this.run.running.size > 0) return
    this.panic = undefined
    this.endTests({ kind: undefined, stamp: this.run.stamp, elapsedMs: undefined })
    this.run.finish()
    this.current = ''
    this.printed.clear()
    this.awaitsPackageLine = true
  }

  /** A line that is not Go's, or not surely so. Returns whether it goes on with a panic. */
  other(text: string): boolean {
    const { panic } = this
    const inPanic = panic !== undefined && PANIC_LINE.test(text)
    if (inPanic) gather(panic.lines, text)
    else if (this.run.active || this.awaitsPackageLine || this.isStream) this.print(text)
    return inPanic && text !== ''
  }

  /** `note` is what follows the time, such as `[no tests to run]`. `buildErrors` are those of a package that has any. */
  end(passed: boolean, name: string, note: string, buildErrors?: string[]): void {
    const { run } = this
    const outside = passed ? [] : this.linesOutsideTests()
    const gotToEnd = this.sawVerdict || outside.some(line => VERDICT.test(line))
    if (this.awaitsPackageLine && !buildErrors) run.resume()
    const { results } = run
    const wasInTest = run.running.size > 0
    if (passed) this.panic = undefined
    else this.endTests({ kind: 'crash', stamp: run.stamp, elapsedMs: undefined })
    // Without `-v` Go counts nothing, so a package that passes stands for one test.
    const isQuiet = !this.isStream && !VERBOSE.test(run.command)
    const quietPasses = Number(passed && isQuiet && results.isEmpty && !note.includes('no tests to run'))
    results.relabel(name, `${name}.`)
    const lines = outside.filter(line => !WIND_DOWN.test(line) && !VERDICT.test(line))
    if (!passed && results.failures.length === 0) {
      const failure = run.fail(name, buildErrors ? 'not-started' : this.panic ? 'crash' : 'failure')
      failure.lines = buildErrors ?? this.panic?.lines ?? (this.races.length > 0 ? this.races : errorLinesOf(lines))
    } else if (!passed && !this.panic && !wasInTest) this.noteEnding(name, [...this.races, ...lines], gotToEnd)
    // A program that calls `os.Exit` or `log.Fatal` prints no verdict. Go prints none of a quiet package that passes.
    if (!gotToEnd && (!passed || wasInTest)) run.note({ stoppedEarly: true })
    const packages = passed ? this.passedPackages : this.failedPackages
    packages.add(detach(name))
    run.finish({ passed: quietPasses, passesUncounted: quietPasses > 0 })
    this.printed.clear()
    this.current = ''
    this.panic = undefined
    this.races = []
    this.sawPackageLine = true
    this.awaitsPackageLine = this.sawVerdict = false
    this.spentMs = 0
  }

  /**
   * What the program printed after its last result. If it had no result the reader was idle, so the lines come from the
   * tail.
   */
  private linesOutsideTests(): string[] {
    const { run, printed, current } = this
    if (run.active || this.awaitsPackageLine) return printed.get(run.running.has(current) ? '' : current) ?? []
    if (this.isStream) return printed.get('') ?? []
    const before = run.output.tail.since().slice(0, -1)
    const ofPackage = before.slice(before.findLastIndex(line => PACKAGE_LINE.test(line)) + 1)
    const verdict = ofPackage.findLastIndex(line => VERDICT.test(line))
    return ofPackage.slice(verdict < 0 ? -LINES_BEFORE : verdict)
  }

  /** Beside failed tests, a program may fail for a second reason: it exits midway, or `TestMain` finds a leak. */
  private noteEnding(name: string, lines: string[], gotToEnd: boolean): void {
    const { run } = this
    if (!gotToEnd || lines.some(line => line === RACE || SAYS_FAILURE.test(line)))
      run.fail(name, gotToEnd ? 'failure' : 'crash').lines = lines
    else for (const failure of run.results.failures) for (const line of lines) gather(failure.lines, AFTER_TESTS + line)
  }

  /** Gives a panic to the tests that it ended, and leaves only the innermost of those that failed or still run. */
  endTests(end: OutputEnd): void {
    const { run, panic } = this
    const running = withoutParents([...run.running.keys()])
    if (panic) {
      const timedOut = panic.lines[0]?.startsWith('panic: test timed out')
      const named = withoutParents(testsInPanic(panic.lines))
      const inFlight = running.filter(name => named.some(test => name === test || name.startsWith(`${test}/`)))
      const candidates = [inFlight, named, running].find(names => names.length > 0) ?? []
      const failures = panic.after && !timedOut ? [panic.after] : candidates.map(name => run.fail(name))
      for (const failure of failures) {
        const printed = this.printed.get(failure.attempt.name) ?? []
        failure.lines = [...failure.lines, ...printed, ...panic.lines]
        if (timedOut) describeTimeout(failure, failure.attempt.name, this.spentMs)
        else failure.kind = 'crash'
      }
      run.running.clear()
      run.note({ stoppedEarly: true })
    }
    for (const name of run.running.keys()) if (!running.includes(name)) run.running.delete(name)
    if (end.kind && run.running.size > 0) {
      run.note({ stoppedEarly: true })
      // The last lines of the output may be those of other tests, or events of `-json`.
      for (const name of end.kind === 'crash' ? running : [])
        if (this.printed.has(name)) run.fail(name, 'crash').lines = this.printed.get(name) ?? []
      run.interrupt(end)
    }
    const failures = run.latest?.failures ?? []
    const parents = new Set(failures.flatMap(({ attempt }) => parentsOf(attempt.name)))
    for (const failure of failures) {
      if (failure.lines.some(line => ENDED_PARENT.test(line))) run.note({ stoppedEarly: true })
      const hasMessage = failure.lines.some(line => /^\s+\S/.test(line) && !ENDED_PARENT.test(line))
      if (
        !hasMessage &&
        failure.kind === 'failure' &&
        (parents.has(failure.attempt.name) || this.wrapsFailedSuite(failure))
      )
        this.withdraw(failure)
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
