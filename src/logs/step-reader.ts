import type { Signature } from '../model/config.ts'
import type { Ending, StepOutput } from '../model/reading.ts'
import { redact } from '../model/secrets.ts'
import type { FailureKind } from '../model/tests.ts'
import { troubleAfterTests } from '../output/after-tests.ts'
import { BuildErrors } from './build-errors.ts'
import { describe, errorLinesOf } from '../output/describe.ts'
import { detach, msBetween, timeOf, type Stamp } from '../output/lines.ts'
import { findOutage, signatureOf } from './outage.ts'
import { Output, type OutputEnd, type KeptResults } from '../output/output.ts'
import { IN_STEPS } from '../tools/consoles.ts'

/** An outage ends its step at once. After a longer silence, something else has run and failed. */
const WIND_DOWN_MS = 120_000
const BUILD_STOPPED = /^g?make(?:\[\d+\])?: \*\*\* |^ninja: build stopped/
const IN_FLIGHT: Record<Ending, FailureKind | undefined> = {
  ok: undefined,
  open: 'crash',
  failed: 'crash',
  timeout: 'timeout',
  cancelled: 'cut-off',
  'runner-lost': 'cut-off'
}

/** Reads the output of one step. */
export class StepReader {
  /** Whether the runner marked any line as an error; such a step may have failed with no closing line. */
  hadError = false
  private readonly output: Output
  private readonly buildErrors = new BuildErrors()
  private readonly title: string

  constructor(
    title: string,
    private startedAt: Stamp,
    kept: KeptResults,
    private readonly signatures: readonly Signature[]
  ) {
    this.title = detach(redact(title))
    // Long numbers in a command, such as a run's id, differ between runs of the same step.
    this.output = new Output({ origin: 'log', source: this.title.replace(/\d{5,}/g, '#') }, kept, IN_STEPS)
  }

  /** Returns true if a test tool took the line. */
  read(text: string, stamp: Stamp): boolean {
    this.startedAt ||= stamp
    if (this.output.read(text, stamp)) return true
    if (!this.output.inTest) this.buildErrors.read(text)
    return false
  }

  get isEmpty(): boolean {
    return this.output.tail.count === 0 && this.title === ''
  }

  close(ending: Ending, closedAt: Stamp, closingLine = '', exitCode?: number): StepOutput {
    const { output, title, startedAt } = this
    const stamp = closingLine ? closedAt : output.tail.stamp(0) || closedAt
    const reason = ending === 'timeout' ? 'Timeout' : exitCode === undefined ? undefined : `exit code ${exitCode}`
    const end: OutputEnd = { kind: IN_FLIGHT[ending], stamp, elapsedMs: msBetween(startedAt, stamp), reason }
    output.close(end)
    const { testAttempts, sessions } = output
    const endedWell = ending === 'ok' && !this.hadError
    const afterTests = sessions.length > 0 ? output.tail.since(output.testsEndAt) : []
    const step = {
      otherOutput: output.signs.end(afterTests, !endedWell),
      title,
      startedAt: timeOf(startedAt),
      endedAt: timeOf(stamp),
      ending,
      exitCode,
      testAttempts,
      sessions
    }
    return endedWell ? step : { ...step, ...this.diagnose(end, closingLine) }
  }

  private diagnose(end: OutputEnd, closingLine: string): Partial<StepOutput> {
    const { output, buildErrors, signatures } = this
    const lines = output.tail.since()
    const stopped = end.kind === 'timeout' || end.kind === 'cut-off'
    const lastErrors = stopped ? lines.slice(-8) : errorLinesOf(lines).slice(-30)
    const errorLines = describe('failure', lastErrors, { reason: closingLine })
    const buildError = buildErrors.describe()
    if (stopped) return { errorLines, buildError, stall: output.stall(end) }
    // A build error stands, unless it is itself the outage: a compiler that cannot write, a download in CMake.
    const inBuild = buildErrors.first.map(line => signatureOf(line, signatures)).find(Boolean)
    const stoppedBuild = lines.some(line => BUILD_STOPPED.test(line)) && lines.includes(buildErrors.first[0] ?? '\n')
    const otherFailure = stoppedBuild ? buildError : output.sessions.length > 0 ? troubleAfterTests(lines) : undefined
    if (buildError)
      return inBuild
        ? { errorLines, otherFailure, outage: { kind: inBuild, failure: buildError } }
        : { errorLines, otherFailure, buildError }
    if (otherFailure) return { errorLines, otherFailure }
    const found = findOutage(lines, signatures)
    if (!found || (msBetween(output.tail.stamp(lines.length - 1 - found.at), end.stamp) ?? 0) > WIND_DOWN_MS)
      return { errorLines }
    const shown = lines.slice(Math.max(0, found.at - 3), found.at + 6)
    const failure = describe('failure', lines.slice(found.at, found.at + 1), { shown })
    return { errorLines, outage: { kind: found.kind, failure } }
  }
}
