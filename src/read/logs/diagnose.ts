import type { Signature } from '../../model/config.ts'
import type { StepOutput } from '../../model/reading.ts'
import { hasStandingFailureSoFar } from '../../model/standing.ts'
import type { Failure } from '../../model/tests.ts'
import { troubleAfterTests } from '../console/after-tests.ts'
import { rankCauses } from '../console/cause.ts'
import { describe, describeOutput, errorLinesOf } from '../console/describe.ts'
import { blockAt } from '../console/excerpt.ts'
import { withoutLabel } from '../console/labels.ts'
import { signatureOf } from '../console/outages.ts'
import type { Output, OutputEnd } from '../console/output.ts'
import { leadsIn, leadsOfStop } from '../headline/leads.ts'
import type { BuildErrors } from './build-errors.ts'
import { findDownloadOutage } from './cmake-download.ts'
import { explainsFailedTargets } from './failed-targets.ts'
import { mentionedTestsIn } from './mentioned-tests.ts'
import { findOutage } from './outage.ts'
import { isWatchdogLine } from './stalls.ts'
import type { JobServices } from './services.ts'
import { msBetween } from '../console/stamps.ts'

/** An outage ends its step at once. After a longer silence, something else has run and failed. */
const WIND_DOWN_MS = 120_000
/** A shell adds a signal's number to this. */
const FIRST_SIGNAL_CODE = 128
const BUILD_STOPPED =
  /^g?make(?:\[\d+\])?: \*\*\* |^ninja: build stopped|^\[ERROR\] Failed to execute goal .*: Compilation failure|^> Compilation (?:failed;|error\.)/

/** All that is known of a step that did not end well. */
export interface EndedStep {
  output: Output
  /** Its earlier errors and its last lines. */
  lines: string[]
  /** The lines among which the one to show first is chosen. */
  headlineLines: string[]
  /** The lines that the runner showed as errors. */
  marked: ReadonlySet<string>
  buildErrors: BuildErrors
  end: OutputEnd
  /** The line with which the runner ended it. */
  closingLine: string
  /** The last build error of the steps before. A step that pipes a build into `tee` passes, and a later one fails. */
  hiddenError: string | undefined
  script: string[] | undefined
  signatures: readonly Signature[]
  services: JobServices
}

type Diagnosis = Pick<StepOutput, 'errorLines' | 'buildError' | 'otherFailure' | 'outage' | 'stall'>

/** The message is the likeliest cause. The last error lines are its context, so that any new error makes a difference. */
function describeFailedStep({ output, lines, marked, closingLine, hiddenError }: EndedStep): Failure {
  const lastErrors = errorLinesOf(output.tail.since()).slice(-30)
  const [best] = rankCauses(lines, marked)
  if (!best)
    return describe('failure', lastErrors, {
      reason: closingLine,
      cause: hiddenError,
      shown: hiddenError ? [hiddenError, '…', ...lastErrors] : undefined
    })
  const errorLines = blockAt(lines, best, 0)
  return describeOutput('failure', lines, { marked, errorLines, reason: closingLine, context: lastErrors })
}

/** A step that was stopped shows what it was doing, after the errors that it had printed by then. */
function describeStoppedStep({ output, lines, closingLine }: EndedStep): Failure {
  const last = output.tail.since().slice(-8)
  const [best] = rankCauses(lines)
  const error =
    best && best.score >= 60 && !last.includes(lines[best.at] ?? '') ? [...blockAt(lines, best, 2), '…'] : []
  const cause = lines.findLast(isWatchdogLine)
  const failure = describe('failure', last, { cause, reason: closingLine, shown: [...error, ...last] })
  return cause ? failure : { ...failure, leads: leadsOfStop(output.tail.since().slice(-40), closingLine) }
}

function outageOf(step: EndedStep, find = findOutage): StepOutput['outage'] {
  const { output, end, signatures, services, script = [] } = step
  const lines = output.tail.since().map(withoutLabel)
  const found = find(lines, signatures)
  if (!found) return undefined
  const { kind, at, request } = found
  if ((msBetween(output.tail.stamp(lines.length - 1 - at), end.stamp) ?? 0) > WIND_DOWN_MS) return undefined
  const error = lines[at] ?? ''
  const shown = request ? [request, error] : lines.slice(Math.max(0, at - 3), at + 6)
  const isConfigured = signatures.some(({ pattern }) => pattern.test(error))
  const isRemote = kind === 'network' || kind === 'rate-limit'
  if (isRemote && !isConfigured && services.mayHaveCaused(error, shown, script)) return undefined
  if (isRemote && !explainsFailedTargets(error, step.lines.map(withoutLabel))) return undefined
  return { kind, failure: describe('failure', [error], { shown }) }
}

/**
 * The diagnosis of a step that its failed tests explain, or undefined if anything else may have failed it. No report
 * shows the other lines of such a step, so they are not ranked.
 */
export function diagnoseByTests(
  { output, buildErrors, closingLine }: Pick<EndedStep, 'output' | 'buildErrors' | 'closingLine'>,
  exitCode = 1
): Diagnosis | undefined {
  const isExplained =
    exitCode > 0 &&
    exitCode < FIRST_SIGNAL_CODE &&
    buildErrors.first.length === 0 &&
    hasStandingFailureSoFar(output.testAttempts) &&
    !troubleAfterTests(output.tail.since())
  return isExplained ? { errorLines: describe('failure', [], { reason: closingLine }) } : undefined
}

/** Says why a step did not end well: a build error, an outage, or else its likeliest error. */
export function diagnose(step: EndedStep): Diagnosis {
  const { output, buildErrors, end, signatures } = step
  if (end.kind === 'timeout' || end.kind === 'cut-off')
    return { errorLines: describeStoppedStep(step), buildError: buildErrors.describe(), stall: output.stall(end) }
  const lastLines = output.tail.since()
  const leads = leadsIn(step.headlineLines, step.marked)
  const errorLines = { ...describeFailedStep(step), leads }
  const ofBuild = buildErrors.describe(errorLines)
  const buildError = ofBuild && { ...ofBuild, leads }
  const stoppedBuild =
    lastLines.some(line => BUILD_STOPPED.test(line)) && lastLines.includes(buildErrors.first[0] ?? '\n')
  const mentionedTests = mentionedTestsIn(step.lines, output.mentionedTests)
  if (mentionedTests.length > 0) Object.assign(errorLines, { mentionedTests })
  const afterTests = output.sessions.length > 0 ? troubleAfterTests(lastLines) : undefined
  const otherFailure = stoppedBuild ? buildError : afterTests
  if (!buildError) return otherFailure ? { errorLines, otherFailure } : { errorLines, outage: outageOf(step) }
  const ofDownload = outageOf(step, (lines, configured) =>
    findDownloadOutage(buildErrors.openings, lines, step.lines, configured)
  )
  if (ofDownload && output.sessions.length === 0) return { errorLines, outage: ofDownload }
  // A build error is not an outage unless its own line says so, as when a compiler finds the disk full or CMake fails
  // to download.
  const kind = buildErrors.first.map(line => signatureOf(line, signatures)).find(Boolean)
  return { errorLines, otherFailure, ...(kind ? { outage: { kind, failure: buildError } } : { buildError }) }
}
