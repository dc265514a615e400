import { redact } from '../../../text/redact.ts'
import type { Failure, Status, TestSession } from '../../../model/tests.ts'
import { detach } from '../../console/lines.ts'
import type { Output } from '../../console/output.ts'

/** What GoogleTest prints before it starts its tests. */
export type Preamble = Pick<TestSession, 'seed' | 'repeated' | 'startupMs' | 'filter'>

/** The counts of one run of a program's tests. Each round of `--gtest_repeat` is a run. */
export class GtestSession {
  readonly session: TestSession
  /** Whether the global environment skipped or failed, after which GoogleTest runs nothing and counts all as passed. */
  environmentStopped = false
  /** How many tests it announced. */
  planned: number | undefined
  /** How many tests started while it was the latest run. */
  started = 0
  private readonly failed = new Set<string>()
  private namedPasses = 0
  /** The skips with no reason since the last failure, or -1 if anything else has followed it. */
  private skipsWithoutReason = -1
  /** Whether the last failure was a suite's own. If it was in the set-up, the suite's tests are then skipped. */
  private suiteFailed = false

  constructor(
    private readonly output: Output,
    { filter, ...preamble }: Preamble
  ) {
    this.session = Object.assign(output.begin('gtest'), preamble, { filter: filter && detach(redact(filter)) })
  }

  plan(tests: number): void {
    this.session.unrun = this.planned = tests
  }

  start(): void {
    this.started++
    if (this.session.unrun > 0) this.session.unrun--
  }

  /**
   * Corrects the counts of two programs whose lines were mixed. This run started `starts` tests, so the rest belong to
   * `other`.
   */
  correctCounts(other: GtestSession, starts: number): void {
    const { planned = 0 } = other
    other.started += this.started - starts
    other.session.unrun = Math.min(planned, Math.max(0, planned - other.started))
    this.started = starts
  }

  hasFailed(name: string): boolean {
    return this.failed.has(name)
  }

  pass(name: string, durationMs: number | undefined): void {
    this.namedPasses++
    this.skipsWithoutReason = -1
    this.output.pass(this.session, name, durationMs)
  }

  skip(name: string, durationMs: number | undefined, hasReason: boolean): void {
    this.noteSkip(hasReason)
    this.record(name, 'skipped', durationMs)
  }

  noteSkip(hasReason: boolean): void {
    this.skipsWithoutReason = hasReason || this.skipsWithoutReason < 0 ? -1 : this.skipsWithoutReason + 1
    if (this.suiteFailed && this.skipsWithoutReason > 0) this.session.stoppedEarly = true
  }

  fail(name: string, failure: Failure, durationMs?: number): void {
    this.failed.add(detach(name))
    this.skipsWithoutReason = 0
    this.suiteFailed = failure.kind === 'not-started'
    this.session.passed = false
    this.record(name, 'failed', durationMs, failure)
  }

  /** The summary says that `ran` tests ran. */
  finish(ran: number): void {
    const unrun = Math.max(0, (this.planned ?? 0) - ran)
    Object.assign(this.session, { finished: true, passed: this.failed.size === 0, unrun })
    // --gtest_fail_fast prints no notice. Its only sign is that all tests after a failure are skipped with no reason.
    if (this.skipsWithoutReason > 0) this.session.stoppedEarly = true
  }

  countPasses(passes: number): void {
    const unnamed = passes - this.namedPasses
    if (unnamed <= 0) return
    if (this.environmentStopped && this.failed.size > 0) this.session.stoppedEarly = true
    if (this.environmentStopped) this.session.skipped += unnamed
    else Object.assign(this.session, { namesPasses: false, unnamedPasses: this.session.unnamedPasses + unnamed })
  }

  /** Called with the summary's count, and again after each name in its list. */
  countFailures(failures: number): void {
    this.session.unnamedFailures = Math.max(0, failures - this.failed.size) || undefined
    this.session.passed = false
  }

  private record(name: string, status: Status, durationMs?: number, failure?: Failure): void {
    this.output.record(this.session, name, status, durationMs, failure)
  }
}
