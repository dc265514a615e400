import { entryOf } from '../../../model/collections.ts'
import { redact } from '../../../text/redact.ts'
import type { Failure, FailureKind, Harness, Status, TestAttempt, TestSession } from '../../../model/tests.ts'
import { detach } from '../../console/lines.ts'
import type { Output } from '../../console/output.ts'
import { explain, type FailureStyle } from './explain.ts'
import { applySummary, type Summary } from './summary.ts'
import type { Group, FailedTest } from './groups.ts'

/** How a tool writes its tests' names and failures. */
export interface ResultStyle {
  failures?: FailureStyle
  /** Matches a failure's name, or one of its lines, if it happened in a hook before the test's own code. */
  setUp?: RegExp
  /** The key that the tool's report gives a test with this name. The default is the name. */
  keyOf?: (name: string) => string
}

const newGroup = (label: string): Group => ({ label, sessions: [], keys: new Map(), failures: new Map() })

/** The results of one run of a tool. */
export class Results {
  failures: FailedTest[] = []
  readonly summary: Summary = {}
  finished = false
  private readonly named = { passed: 0, skipped: 0 }
  private readonly main: Group
  private readonly groups = new Map<string, Group>()
  private group: Group
  private readonly retrying = new Map<string, FailedTest>()
  private readonly withdrawn = new Set<TestAttempt>()
  private readonly attempts: TestAttempt[] = []
  private readonly stepScope: string

  constructor(
    private readonly harness: Harness,
    private readonly style: ResultStyle,
    private readonly output: Output,
    label: string,
    /** The names that have failed in earlier runs of the same step. */
    private readonly failedBefore: ReadonlySet<string>
  ) {
    this.main = this.group = newGroup(label)
    const session = output.begin(harness)
    this.stepScope = session.scope
    session.scope = this.scopeOf(this.main, 0)
    this.main.sessions.push(session)
  }

  get session(): TestSession {
    return this.sessionOf(this.group)
  }

  get isEmpty(): boolean {
    return this.named.passed + this.named.skipped + this.failures.length === 0
  }

  /**
   * Notes that the run has reached its summary, or goes on after it. Until `settle`, only the first session is kept up
   * to date.
   */
  setFinished(finished: boolean): void {
    const { failed, unknown, failedOtherwise } = this.summary
    const session = this.sessionOf(this.main)
    this.finished = session.finished = finished
    session.passed = finished && this.failures.length === 0 && !failed && !unknown && !failedOtherwise
  }

  /** Further results belong to this part of the run, such as a file. Equal names in two parts are two tests. */
  enter(label: string): Group {
    if (label !== this.group.label) this.group = entryOf(this.groups, label, () => newGroup(detach(label)))
    this.sessionOf(this.group)
    return this.group
  }

  /** For a tool that says only at the end what it ran: labels the run, and puts `prefix` before each of its names. */
  relabel(label: string, prefix = ''): void {
    this.main.label = detach(label)
    this.main.sessions.forEach((session, index) => (session.scope = this.scopeOf(this.main, index)))
    if (prefix === '') return
    const kept = redact(detach(prefix))
    this.output.kept.packBehind(undefined)
    for (const attempt of this.attempts) {
      attempt.name = kept + attempt.name
      attempt.key = kept + attempt.key
      if (attempt.laterPasses) attempt.laterPasses.prefix = kept + attempt.laterPasses.prefix
    }
  }

  /** Whether the log holds so many passes that further ones are only counted. A retry's result still needs its name. */
  get countsOnly(): boolean {
    const { kept } = this.output
    return kept.passes >= kept.namedPasses && this.retrying.size === 0
  }

  countPasses(count: number): void {
    const { session } = this
    this.named.passed += count
    session.unnamedPasses += count
    session.namesPasses = false
  }

  /** A pass under a new name has no bearing on the other results, so it may be packed. */
  pass(name: string, durationMs?: number): void {
    const { group, output, style } = this
    if (this.countsOnly) return this.countPasses(1)
    const mayBePacked = output.kept.packsPasses && this.retrying.size === 0 && !this.failedBefore.has(name)
    const key = mayBePacked ? detach(style.keyOf?.(name) ?? name) : undefined
    if (key === undefined || group.keys.has(key)) return void this.add(name, 'passed', durationMs)
    group.keys.set(key, 1)
    this.named.passed++
    const attempt = output.pass(this.sessionOf(group), name, durationMs, style.keyOf)
    if (attempt) this.attempts.push(attempt)
  }

  add(name: string, status: Status, durationMs?: number, failure?: Failure): TestAttempt | undefined {
    const { group } = this
    if (status !== 'failed') this.named[status]++
    const attempt = this.output.record(this.sessionOf(group), name, status, durationMs, failure, this.style.keyOf)
    if (!attempt) return undefined
    this.attempts.push(attempt)
    const earlier = this.retrying.size > 0 ? this.retrying.get(attempt.key) : undefined
    if (earlier?.group === group) {
      this.retrying.delete(attempt.key)
      attempt.session = earlier.attempt.session
      return attempt
    }
    // With no retry mark a repeated name is another test, whose pass must not clear this one's failure.
    const repeats = group.keys.get(attempt.key) ?? Number(status === 'passed' && this.failedBefore.has(name))
    group.keys.set(attempt.key, repeats + 1)
    if (repeats > 0) attempt.session = this.sessionOf(group, repeats)
    return attempt
  }

  failureOf(name: string): FailedTest | undefined {
    return this.group.failures.get(name)
  }

  addFailure(name: string, kind: FailureKind, durationMs?: number): FailedTest {
    const { group } = this
    // A failure is always kept. Its message follows when the run is settled.
    const attempt = this.add(name, 'failed', durationMs, { kind, message: '', excerpt: '' }) as TestAttempt
    const failure: FailedTest = { attempt, group, kind, durationMs, lines: [], details: 0 }
    group.failures.set(detach(name), failure)
    this.failures.push(failure)
    return failure
  }

  /** The tool ran the test again. If it names no further result, that attempt passed. */
  retry(name: string): void {
    const failure = this.failureOf(name)
    if (!failure) return
    failure.retried = true
    failure.group.failures.delete(name)
    this.retrying.set(failure.attempt.key, failure)
  }

  /** The failure was expected, and is neither a failure nor a pass. */
  expect(failure: FailedTest): void {
    if (failure.attempt.status === 'skipped') return
    Object.assign(failure.attempt, { status: 'skipped', failure: undefined })
    failure.attempt.session.skipped++
    this.named.skipped++
  }

  /** Drops a failure that only repeats that others failed, such as that of a suite. */
  withdraw(failure: FailedTest): void {
    this.withdrawn.add(failure.attempt)
  }

  /** Describes the failures and fills in the sessions. Returns whether the run passed. */
  settle(): boolean {
    const { output, style, summary, finished } = this
    const failures = this.failures.filter(({ attempt }) => attempt.status === 'failed' && !this.withdrawn.has(attempt))
    for (const failure of failures) failure.attempt.failure = failure.described ?? explain(failure, style.failures)
    for (const { attempt, lines } of failures)
      if (attempt.failure && [attempt.name, ...lines].some(line => style.setUp?.test(line)))
        attempt.failure.inSetUp = true
    this.removeWithdrawn()
    for (const { attempt } of finished ? this.retrying.values() : []) {
      output.testAttempts.push({ ...attempt, status: 'passed', failure: undefined, durationMs: undefined })
      this.named.passed++
    }
    const finalFailures = failures.filter(({ retried }) => !retried)
    // The error is recorded separately, so that it still blocks if all the failed tests are excused.
    if (summary.failedOtherwise && finalFailures.length > 0)
      output.signs.noteError(`${this.harness} reports an error outside its tests`)
    return applySummary([this.main, ...this.groups.values()], { ...this.named, finalFailures, finished }, summary)
  }

  private removeWithdrawn(): void {
    const { testAttempts } = this.output
    const first = this.withdrawn.size > 0 && this.attempts.find(attempt => this.withdrawn.has(attempt))
    if (!first) return
    for (const attempt of testAttempts.splice(testAttempts.lastIndexOf(first)))
      if (!this.withdrawn.has(attempt)) testAttempts.push(attempt)
  }

  private scopeOf({ label }: Group, occurrence: number): string {
    return this.stepScope + (label && `\n${redact(label)}`) + (occurrence > 0 ? `\n#${occurrence + 1}` : '')
  }

  /**
   * Tests that share a name get separate sessions: the first is in the group's first session, the next in its second,
   * and so on.
   */
  private sessionOf(group: Group, occurrence = 0): TestSession {
    return (group.sessions[occurrence] ??= Object.assign(this.output.begin(this.harness, true), {
      scope: this.scopeOf(group, occurrence)
    }))
  }
}
