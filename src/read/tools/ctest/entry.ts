import { NameSet } from '../../../model/name-set.ts'
import { redact } from '../../../text/redact.ts'
import type { Failure, Status, TestAttempt, TestSession } from '../../../model/tests.ts'
import { troubleAfterTests } from '../../console/after-tests.ts'
import { describe, describeOutput, errorLinesOf } from '../../console/describe.ts'
import { gpuFaultsIn } from '../../console/in-flight.ts'
import { Output, type OutputEnd } from '../../console/output.ts'
import { EntryPreamble } from './preamble.ts'
import type { Stamp } from '../../console/stamps.ts'

const MEANT_TO_FAIL = /(?:^|[^a-z])(?:x|will|should|must|expect(?:ed)?(?:[_-]?to)?)[_-]?fail/i
const NOTHING_LEFT = { finished: true, unrun: 0, stoppedEarly: undefined, unnamedFailures: undefined }

/** Whether the last result of any case is a failure. */
function hasFinalFailure(cases: TestAttempt[]): boolean {
  const failing = new Set<string>()
  for (const { key, status } of cases)
    if (status === 'failed') failing.add(key)
    else if (status === 'passed' && failing.size > 0) failing.delete(key)
  return failing.size > 0
}

const FAILING_PATTERN = /^Error regular expression found in output\. Regex=\[(.*)\]/

/** One run of one ctest entry, whose output may hold thousands of cases. */
export class CtestEntry {
  readonly output: Output
  /** Whether its output is printed as it comes (`ctest -V`), and so has true times. */
  live = false
  /** Whether ctest dropped a part of its output. */
  truncated = false
  readonly preamble = new EntryPreamble()

  constructor(
    private readonly parent: Output,
    readonly name: string,
    readonly startedAt: Stamp = ''
  ) {
    this.output = new Output({ ...parent.place, entry: redact(name) }, parent.kept, parent.formats.inEntries)
  }

  failedCases(): TestAttempt[] {
    return this.output.testAttempts.filter(({ status }) => status === 'failed')
  }

  /**
   * Records a pass for each case that failed in the entry's previous run. ctest prints no output for a passing run, so
   * the log does not name them.
   */
  recordUnprintedPasses(cases: TestAttempt[]): void {
    const [first] = cases
    if (!first || this.live) return
    const session = this.output.begin(first.session.harness)
    Object.assign(session, { scope: first.session.scope, finished: true, passed: true })
    for (const [name, key] of new Map(cases.map(({ name, key }) => [name, key])))
      this.output.record(session, name, 'passed', undefined, undefined, () => key)
  }

  /** A failed fixture kept the entry from starting, so its program's tests are work left undone. */
  noteHeldBack(): void {
    this.output.begin('ctest').stoppedEarly = true
  }

  /** Adds the entry and its cases to the parent's test attempts. */
  finish(session: TestSession, status: Status, end: OutputEnd, durationMs = end.elapsedMs): void {
    const { output, parent, name } = this
    const isExpectedEnd = this.endedAsExpected(status)
    output.close(this.truncated || isExpectedEnd ? { ...end, kind: undefined, cut: true } : end)
    const cases = isExpectedEnd
      ? output.testAttempts.filter(attempt => attempt.status !== 'failed')
      : output.testAttempts
    const failsInside = status !== 'failed' && hasFinalFailure(cases)
    if ((status === 'failed' || failsInside) && cases.length > 0) parent.includeOtherOutput(output)
    const ranNoCase = status === 'passed' && this.ranNoCase()
    const inLog = parent.place.origin === 'log'
    for (const attempt of cases) {
      attempt.counted &&= inLog
      parent.testAttempts.push(attempt)
    }
    for (const inner of output.sessions) {
      if (this.truncated) inner.namesPasses = false
      if (!inLog) inner.unnamedPasses = 0
      if (isExpectedEnd || (this.truncated && status !== 'failed' && !failsInside))
        Object.assign(inner, { ...NOTHING_LEFT, passed: status === 'passed' })
      inner.repeated ||= session.repeated
      if (inLog) inner.invocation = { ...session.invocation, ...inner.invocation, ...this.preamble.invocation }
      parent.sessions.push(inner)
    }
    const failure = status === 'failed' && !this.isExplained(end) ? this.describe(end) : undefined
    const holdsCases = cases.length > 0 || output.sessions.some(inner => inner.unnamedPasses > 0)
    const result = failsInside ? 'failed' : ranNoCase ? 'skipped' : status
    const recorded = parent.record(session, name, result, durationMs, failure)
    if (recorded && inLog && holdsCases && !failure) recorded.counted = false
    if (recorded && this.preamble.limitMs) recorded.limitMs = this.preamble.limitMs
  }

  /**
   * Whether an entry that did not fail is expected to have failed or unrun cases. ctest does not print `WILL_FAIL`, so
   * it is assumed only if no case passed or the entry's name says so. A program may also exit with its skip code before
   * any case has a result.
   */
  private endedAsExpected(status: Status): boolean {
    if (status === 'failed') return false
    const { testAttempts, sessions } = this.output
    const nonePassed =
      testAttempts.every(attempt => attempt.status !== 'passed') && sessions.every(inner => inner.unnamedPasses === 0)
    const someFailed = testAttempts.some(attempt => attempt.status === 'failed')
    if (status === 'skipped') return nonePassed && !someFailed && !sessions.some(inner => inner.unnamedFailures)
    return MEANT_TO_FAIL.test(this.name) || (nonePassed && someFailed && !this.truncated)
  }

  /** Whether its program ran to the end without running any case, as when a filter matches none or all are skipped. */
  private ranNoCase(): boolean {
    const { sessions, testAttempts } = this.output
    return (
      !this.truncated &&
      sessions.length > 0 &&
      sessions.every(({ finished, unnamedPasses }) => finished && unnamedPasses === 0) &&
      testAttempts.every(({ status }) => status === 'skipped')
    )
  }

  /**
   * Whether the failed cases explain how the entry ended. A case explains a crash or timeout only if it was running
   * then. A program may abort itself at a case's timeout.
   */
  private isExplained({ kind, reason }: OutputEnd): boolean {
    if (!this.casesMayHaveMatched(FAILING_PATTERN.exec(reason ?? '')?.[1])) return false
    const finalFailures = new Map<string, OutputEnd['kind']>()
    const failedKeys = new NameSet()
    for (const { key, failure } of this.output.testAttempts) {
      if (failure) {
        finalFailures.set(key, failure.kind)
        failedKeys.add(key)
      } else if (failedKeys.has(key)) finalFailures.delete(key)
    }
    const kinds = [...finalFailures.values()]
    return (
      !this.truncated &&
      (kind === 'failure'
        ? kinds.includes('crash') || (kinds.length > 0 && !troubleAfterTests(this.output.tail.since()))
        : kinds.includes(kind) || (kind === 'crash' && kinds.at(-1) === 'timeout'))
    )
  }

  /**
   * Whether the failed cases account for a match of the entry's `FAIL_REGULAR_EXPRESSION`. The pattern comes from the
   * log, so it is never run: it must look for the word of a failure, or for text that a failed case shows.
   */
  private casesMayHaveMatched(pattern: string | undefined): boolean {
    if (pattern === undefined || /fail/i.test(pattern)) return true
    const texts = this.failedCases().map(({ failure }) => `${failure?.message}\n${failure?.excerpt}`)
    const alternatives = pattern.split('|').map(words => words.replace(/\\(\W)/g, '$1'))
    return alternatives.some(words => texts.some(text => text.includes(words)))
  }

  private describe(end: OutputEnd): Failure {
    const { output } = this
    const kind = end.kind ?? 'failure'
    const lines = output.tail.since(this.live ? 1 : 0)
    const details = { reason: end.reason, shown: lines.slice(-12) }
    if (kind === 'timeout' || kind === 'cut-off') {
      const progressAt = output.sessions.length > 0 ? undefined : (output.tail.lastProgress(0) ?? this.startedAt)
      return { ...describe(kind, gpuFaultsIn(lines), details), stall: output.stall(end, progressAt) }
    }
    const printed = lines.filter(line => !/^\[[ A-Z=-]{10}\] /.test(line))
    const errorLines = errorLinesOf(printed)
    // A bare "Test failed" says nothing of what differed.
    const isBare = kind === 'failure' && errorLines.length <= 2 && output.sessions.length === 0
    const context = output.errorsBeyondTail().concat(isBare ? lines.slice(-12) : [])
    return describeOutput(kind, printed, kind === 'failure' ? { reason: end.reason, context } : { ...details, context })
  }
}
