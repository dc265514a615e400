import { redact } from '../../model/secrets.ts'
import type { TestSession, FailureKind, Status } from '../../model/tests.ts'
import { troubleAfterTests } from '../../output/after-tests.ts'
import { describe, errorLinesOf } from '../../output/describe.ts'
import type { Stamp } from '../../output/lines.ts'
import { Output, type OutputEnd } from '../../output/output.ts'

/** The kind of failure that ctest's reason stands for, on the console or in a report. */
export function kindOf(reason: string): FailureKind {
  if (/^Timeout/.test(reason)) return 'timeout'
  if (
    /^(?:Not Run|Unable to find|Fixture dependency|Required Files|Failed to start|BAD_COMMAND|Missing Conf)/i.test(
      reason
    )
  )
    return 'not-started'
  return /^(?:Exception|SEGFAULT|ILLEGAL|INTERRUPT|NUMERICAL|OTHER_FAULT|Subprocess|Child|Exit code 0x|SIG[A-Z]|Bus error)/i.test(
    reason
  )
    ? 'crash'
    : 'failure'
}

/** One run of one ctest entry, whose output may hold thousands of cases. */
export class CtestEntry {
  readonly output: Output
  /** Whether its output is printed as it comes (`ctest -V`), and so has true times. */
  live = false
  /** Whether ctest dropped a part of its output. */
  truncated = false
  limitMs: number | undefined

  constructor(
    private readonly parent: Output,
    readonly name: string,
    readonly startedAt: Stamp = ''
  ) {
    this.output = new Output({ ...parent.place, entry: redact(name) }, parent.kept, parent.formats.inEntries)
  }

  /** Adds the entry and its cases to the parent's test attempts. */
  finish(session: TestSession, status: Status, end: OutputEnd, durationMs = end.elapsedMs): void {
    const { output, parent, name } = this
    output.close(this.truncated ? { ...end, kind: undefined } : end)
    // An entry passes despite failing cases when it is meant to fail.
    const cases =
      status === 'failed' ? output.testAttempts : output.testAttempts.filter(attempt => attempt.status !== 'failed')
    if (status === 'failed' && cases.length > 0) parent.signs.include(output.signs)
    const inLog = parent.place.origin === 'log'
    for (const attempt of cases) {
      attempt.counted &&= inLog
      parent.testAttempts.push(attempt)
    }
    for (const inner of output.sessions) {
      if (this.truncated) inner.namesPasses = false
      if (!inLog) inner.unnamedPasses = 0
      if (status === 'passed') Object.assign(inner, { finished: true, passed: true, unrun: 0 })
      inner.repeated ||= session.repeated
      parent.sessions.push(inner)
    }
    const failure = status === 'failed' && !this.isExplained(end) ? this.describe(end) : undefined
    const holdsCases = cases.length > 0 || output.sessions.some(inner => inner.unnamedPasses > 0)
    const recorded = parent.record(session, name, status, durationMs, failure)
    if (recorded && inLog && holdsCases && !failure) recorded.counted = false
    if (recorded && this.limitMs) recorded.limitMs = this.limitMs
  }

  /** A crash or timeout is a case's only if that case was in flight. */
  private isExplained({ kind }: OutputEnd): boolean {
    const standing = new Map<string, OutputEnd['kind']>()
    for (const { key, failure } of this.output.testAttempts) {
      if (failure) standing.set(key, failure.kind)
      else if (standing.size > 0) standing.delete(key)
    }
    const kinds = [...standing.values()]
    return (
      !this.truncated &&
      (kind === 'failure'
        ? kinds.includes('crash') || (kinds.length > 0 && !troubleAfterTests(this.output.tail.since()))
        : kinds.includes(kind))
    )
  }

  private describe(end: OutputEnd): ReturnType<typeof describe> {
    const { output } = this
    const kind = end.kind ?? 'failure'
    const lines = output.tail.since(this.live ? 1 : 0)
    const details = { reason: end.reason, shown: lines.slice(-12) }
    if (kind === 'timeout' || kind === 'cut-off') {
      const progressAt = output.sessions.length > 0 ? undefined : (output.tail.lastProgress(0) ?? this.startedAt)
      return { ...describe(kind, [], details), stall: output.stall(end, progressAt) }
    }
    const errorLines = errorLinesOf(lines.filter(line => !/^\[[ A-Z=-]{10}\] /.test(line)))
    // A bare "Test failed" says nothing of what differed.
    const context = errorLines.length <= 2 && output.sessions.length === 0 ? lines.slice(-12) : undefined
    return describe(kind, errorLines, kind === 'failure' ? { reason: end.reason, context } : details)
  }
}
