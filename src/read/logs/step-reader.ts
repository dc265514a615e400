import type { Config } from '../../model/config.ts'
import type { Ending, StepOutput } from '../../model/reading.ts'
import { redact } from '../../text/redact.ts'
import type { FailureKind, Stall } from '../../model/tests.ts'
import { detach } from '../console/lines.ts'
import { Output, type KeptResults, type OutputEnd } from '../console/output.ts'
import { formatsWith } from '../tools/consoles.ts'
import { MarkedOutput } from '../marks/marked-output.ts'
import { leadWithLimit } from '../headline/leads.ts'
import { BuildErrors } from './build-errors.ts'
import { ContainerPrefixes } from './container-prefixes.ts'
import { diagnose, diagnoseByTests } from './diagnose.ts'
import { EarlierErrors } from './earlier-errors.ts'
import { MarkedErrors } from './marked-errors.ts'
import { PROGRESS_LINE, progressLines } from './progress.ts'
import type { Shortcut } from '../console/shortcut.ts'
import type { JobServices } from './services.ts'
import { watchdogStall } from './stalls.ts'
import type { StepHeader } from './step-header.ts'
import { stableTitle, type OtherOutput } from '../../model/logged-step.ts'
import { msBetween, timeOf, type Stamp } from '../console/stamps.ts'

/** A log that just stops after this long of nothing but heartbeats was stopped because it hung. */
const HUNG_MS = 20 * 60_000

/** Shell syntax with which a script can go on to its tests after a command has failed. */
const MAY_GO_ON = /\|\||\$\{?(?:\?|PIPESTATUS)|(?<![&>])&(?![&>])|\b(?:if|trap)\b/

/** What each ending of a step means for a test that is still running. */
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
  readonly errors = new MarkedErrors()
  readonly output: Output
  /** The first build error of this step if it passed with one, else that of the steps before. */
  hiddenError: string | undefined
  private readonly prefixes = new ContainerPrefixes()
  private readonly buildErrors = new BuildErrors()
  private readonly earlierErrors: EarlierErrors
  private readonly liveMarks: MarkedOutput
  private readonly title: string
  private hasOutput = false
  /** Where the output of the last command starts, in the log of a service that marks each command. */
  private commandAt = 0
  /** Whether the step's output has had a mark of `flake-triage run`. From then on no line may be skipped. */
  private sawLiveMark = false

  constructor(
    readonly header: StepHeader,
    private startedAt: Stamp,
    kept: KeptResults,
    private readonly config: Pick<Config, 'signatures' | 'harnesses'>,
    private readonly services: JobServices
  ) {
    this.title = detach(redact(header.title))
    this.output = new Output({ origin: 'log', source: stableTitle(this.title) }, kept, formatsWith(config.harnesses))
    this.liveMarks = new MarkedOutput(this.output)
    this.earlierErrors = new EarlierErrors(this.output.tail)
  }

  get isEmpty(): boolean {
    return !this.hasOutput && this.title === ''
  }

  /** Returns true if the line needs no further look, as when a test tool took it. */
  read(line: string, stamp: Stamp): boolean {
    this.errors.noteOutput(line, stamp)
    return this.readLine(line, stamp, false)
  }

  /** Reads a mark of the runner, such as the end of a group. It may follow the error that failed the step. */
  readMark(line: string, stamp: Stamp): void {
    this.readLine(line, stamp, false)
  }

  /** The service starts a further command, so those before it have not ended the step. */
  noteCommand(): void {
    this.commandAt = this.output.tail.count
  }

  /** Reads a line that the runner shows as an error. */
  readError(message: string, stamp: Stamp): void {
    this.errors.add(message, stamp)
    this.readLine(message, stamp, true)
  }

  shortcut(): Shortcut | undefined {
    const { output } = this
    if (!this.isSteady) return undefined
    return this.skipsProgress
      ? { pattern: progressLines, skipped: lines => output.tail.addSkipped(lines) }
      : output.shortcut()
  }

  close(ending: Ending, closedAt: Stamp, closingLine = '', exitCode?: number): StepOutput {
    const { output, title, header, startedAt } = this
    const stamp = closingLine ? closedAt : output.tail.stamp(0) || closedAt
    const end = { ...this.endOf(ending, closingLine, exitCode), stamp, elapsedMs: msBetween(startedAt, stamp) }
    output.command = header.command
    const endedTests = output.testAttempts.length
    output.close(end)
    if (ending === 'timeout' && closingLine)
      for (const { failure } of output.testAttempts.slice(endedTests))
        if (failure && failure.message === end.reason) leadWithLimit(failure, closingLine)
    this.liveMarks.close(ending)
    const { testAttempts, sessions } = output
    const invocation = sessions.length > 0 ? header.invocation() : {}
    if (invocation.script ?? invocation.stepVariables)
      for (const session of sessions) session.invocation = { ...invocation, ...session.invocation }
    const { hiddenError } = this
    this.hiddenError = ending === 'ok' ? (this.buildErrors.first[0] ?? hiddenError) : undefined
    const endedWell = ending === 'ok' && this.errors.lines.size === 0
    const { script, shell } = header
    const step = {
      ...{ title, script, shell, ending, exitCode, testAttempts, sessions },
      startedAt: timeOf(startedAt),
      endedAt: timeOf(stamp),
      otherOutput: this.otherOutput(!endedWell, closedAt)
    }
    if (endedWell) return this.liveMarks.amend(step)
    const { buildErrors, services } = this
    const byTests =
      ending === 'failed' && !this.sawLiveMark && diagnoseByTests({ output, buildErrors, closingLine }, exitCode)
    if (byTests) return this.liveMarks.amend({ ...step, ...byTests })
    const lines = this.earlierErrors.lines()
    const marked = this.errors.lines
    const diagnosis = diagnose({
      output,
      lines,
      headlineLines:
        ending === 'ok' ? [] : this.earlierErrors.headlineLines(output.signs.placedLines(), this.commandAt),
      marked,
      buildErrors,
      end,
      closingLine,
      hiddenError,
      script,
      signatures: this.config.signatures,
      services
    })
    return this.liveMarks.amend({ ...step, ...diagnosis })
  }

  private otherOutput(failed: boolean, closedAt: Stamp): OtherOutput {
    const signs = this.output.signs.end(failed)
    const scripts = [...(this.header.script ?? []), ...(signs.packageScripts ?? []).map(({ text }) => text)]
    const mayHideEarlierFailure = scripts.some(line => MAY_GO_ON.test(line))
    const { tail, otherLines } = this.output
    const afterTestsMs = msBetween(tail.stamp(tail.count - otherLines.testsEndAt), closedAt)
    return { ...signs, ...otherLines.end(failed, mayHideEarlierFailure), afterTestsMs }
  }

  private readLine(line: string, stamp: Stamp, isMarked: boolean): boolean {
    const { output } = this
    this.startedAt ||= stamp
    this.hasOutput ||= line !== ''
    const inContainer = this.prefixes.split(line)
    if (inContainer === null) return true
    const text = inContainer?.text ?? line
    if (PROGRESS_LINE.test(text) && this.skipsProgress && !this.sawLiveMark) return (output.tail.add(text, stamp), true)
    output.task = inContainer?.label ?? ''
    const position = output.tail.count
    const claimed = this.liveMarks.read(text, stamp)
    this.sawLiveMark ||= output.tail.count === position
    if (claimed) return true
    if (output.inTest) return false
    if (output.mayBeError || this.buildErrors.wantsNextLine) this.buildErrors.read(text)
    if (output.mayBeError || isMarked || this.earlierErrors.wantsNextLine) this.earlierErrors.read(text, isMarked)
    return false
  }

  /** Whether lines of build progress can be skipped, because no reader needs them. */
  private get skipsProgress(): boolean {
    return this.output.idle && !this.wantsNextLine && !this.output.otherLines.needsEveryLine
  }

  /** Whether the next line is kept for an error before it. */
  private get wantsNextLine(): boolean {
    return this.buildErrors.wantsNextLine || this.earlierErrors.wantsNextLine
  }

  /** Whether an ordinary line changes nothing here, and goes straight to the step's output. */
  private get isSteady(): boolean {
    return this.hasOutput && !this.errors.isLastOutput && !this.prefixes.inRepeat && !this.sawLiveMark
  }

  private endOf(ending: Ending, closingLine: string, exitCode?: number): Pick<OutputEnd, 'kind' | 'reason' | 'stall'> {
    const timedOut = (stall: Stall | undefined): ReturnType<StepReader['endOf']> => ({
      kind: 'timeout',
      reason: 'Timeout',
      stall
    })
    if (ending === 'timeout') return timedOut(watchdogStall([...this.earlierErrors.lines(), closingLine]))
    const idleMs = ending === 'open' ? this.output.tail.heartbeatMs() : 0
    if (idleMs >= HUNG_MS) return timedOut({ idleMs, elapsedMs: idleMs })
    return { kind: IN_FLIGHT[ending], reason: exitCode === undefined ? undefined : `exit code ${exitCode}` }
  }
}
