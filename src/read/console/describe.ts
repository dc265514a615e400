import { unique } from '../../model/collections.ts'
import { hashOf } from '../../text/hash.ts'
import { maskRunDetails } from '../../text/run-details.ts'
import { clip } from '../../text/phrases.ts'
import { redact } from '../../text/redact.ts'
import { MASK } from '../../text/secrets/values.ts'
import type { Failure, FailureKind, Location } from '../../model/tests.ts'
import { callSitesOf, framesIn, trailOf } from './call-sites.ts'
import { rankCauses, shapeOf } from './cause.ts'
import { blockAt, EXCERPT_LINES, excerptOfCauses, shorten, withoutNoise } from './excerpt.ts'
import { DROPPED_LINES, withinBudget } from './gather.ts'
import { withoutLabel } from './labels.ts'
import { detach } from './lines.ts'
import { findFrame, findLocation, isStackLine } from './locations.ts'
import { hashOfMaskedValues } from './masked-values.ts'
import { isMonitorLine } from './tail.ts'

export { shapeOf }

/** An ending that adds nothing to an excerpt. */
const PLAIN_EXIT = /^Process completed with exit code [12]\.$/
const MESSAGE_LINES = 60
const LINE_CHARS = 500

/** The location that C++ test tools print before an assertion's message, on the console and in reports. */
const PLACE =
  /^(?:unknown file|(?:at )?[^\s:]\S{0,400}(?:\.\w{1,8}:\d+|\(\d+\)(?=:)))(?::(?: Failure| FAILED:| error: )?(?=\s*$)|: error: |$)|^FAILED:$/
const TROUBLE =
  /error|fail|fatal|assert|exception|abort|panic|fault|mismatch|expected|denied|not found|cannot|could not|unable|timed out|terminate called|what\(\)|^[^\s:]+:\d+:\d+: /i

/** `assert False` says nothing, so the source line that is marked with `>` goes before it. */
function failedSource(lines: string[], [first = '']: string[]): string[] {
  const isBare = /^E +(?:AssertionError: )?assert (?:False|None|0|not True)$/.test(first)
  return (
    (isBare &&
      lines
        .findLast(line => line.startsWith('> '))
        ?.slice(1)
        .trim()
        .split('\n')) ||
    []
  )
}

const isMarkedError = (line: string): boolean => /^E(?: {3}|$)/.test(line)
const isTracebackStart = (line: string): boolean => line.startsWith('Traceback (most recent call last)')

/** The lines of a failure that say what went wrong. A log and a report of one failure give the same lines. */
function messageOf(lines: string[]): string[] {
  const marked = lines.filter(isMarkedError)
  if (marked.length > 0) return [...failedSource(lines, marked), ...marked.map(line => line.slice(1).trim())]
  const traceback = lines.findLastIndex(isTracebackStart)
  const errorPart = traceback < 0 ? lines : lines.slice(traceback + 1).filter(line => !/^\s/.test(line))
  return errorPart.map(line => line.replace(PLACE, '')).filter(line => !isStackLine(line))
}

/** What `messageOf` leaves out of a Python traceback: the exceptions that led to the last, and its indented lines. */
function restOfTraceback(lines: string[]): string[] {
  const [first, last] = [lines.findIndex(isTracebackStart), lines.findLastIndex(isTracebackStart)]
  if (first < 0 || lines.some(isMarkedError)) return []
  let inFrames = false
  return lines.slice(first).filter((line, at) => {
    const isIndented = /^\s/.test(line)
    inFrames = isTracebackStart(line) || (inFrames && isIndented)
    return !inFrames && (isIndented || first + at < last)
  })
}

/** An exception's name alone says nothing, so the line under it is joined to it. */
function withWholeFirstLine(message: string[]): string[] {
  const isBareName = message.length > 1 && /^[\w.$]*(?:Error|Exception):$/.test(message[0] ?? '')
  return isBareName ? [message.slice(0, 2).join(' '), ...message.slice(2)] : message
}

/** The lines of any output that look like errors, with the three after each. If there are none, its last lines. */
export function errorLinesOf(output: string[]): string[] {
  const lines = output.filter(line => !isMonitorLine(line) && !/^##\[(?:end)?group\]/.test(line))
  let last = -Infinity
  const errorLines = lines.filter((line, index) => {
    if (TROUBLE.test(line) || PLACE.test(line) || isStackLine(line) || DROPPED_LINES.test(line)) last = index
    return index - last <= 3
  })
  return errorLines.length > 0 ? errorLines : lines.slice(-8)
}

const distinct = (lines: string[]): string[] => (lines.length > 1 ? unique(lines) : lines)

const joined = (lines: string[], maxLines: number): string =>
  detach(
    lines
      .slice(0, maxLines)
      .map(line => clip(line, LINE_CHARS))
      .join('\n')
  )

const isClipped = (lines: string[]): boolean =>
  lines.length > MESSAGE_LINES || lines.some(line => line.length > LINE_CHARS)

const kept = (lines: string[]): string => detach(withinBudget(lines, maskRunDetails).join('\n'))

/** The parts of a failure that hold its text: clipped to be shown and stored, and whole to be compared. */
function textsOf(message: string[], context: string[]): Pick<Failure, 'message' | 'context' | 'whole'> {
  return {
    message: joined(message, MESSAGE_LINES),
    context: context.length > 0 ? joined(context, MESSAGE_LINES) : undefined,
    whole: isClipped(message) || isClipped(context) ? { message: kept(message), context: kept(context) } : undefined
  }
}

export interface FailureDetails {
  /** What the tool itself calls the failure, such as a signal. */
  reason?: string
  /** The line that says why, if that is not the first. The message opens with it. */
  cause?: string
  /** The lines for the excerpt, if they differ from those that make the message. */
  shown?: string[]
  /** Further lines that must agree before another failure counts as the same. */
  context?: string[]
  /** The project's stack frames, innermost first, if the reader has taken them out of the lines. */
  frames?: Location[]
}

const masked = (lines: string[]): string[] => (lines.length === 0 ? lines : redact(lines.join('\n')).split('\n'))
const withText = (lines: string[]): string[] => lines.filter(line => line.trim() !== '')
const cleaned = (lines: string[]): string[] => withText(masked(lines))

/**
 * A hash of the credentials that were masked in the compared lines. They are rare, so they are found by masking the
 * lines again.
 */
function credentialsIn(compared: string[], parts: string[][]): string | undefined {
  if (!compared.some(line => line.includes(MASK))) return undefined
  const original = parts.flat().flatMap(line => line.split('\n'))
  return hashOfMaskedValues(original, parts.flatMap(masked), compared)
}

/** Builds a failure from the lines that a tool printed for it, with credentials masked. */
export function describe(kind: FailureKind, printed: string[], details: FailureDetails = {}): Failure {
  const lines = cleaned(printed)
  const reason = details.reason ? [redact(details.reason)] : []
  const cause = details.cause ? messageOf(cleaned([withoutLabel(details.cause)])) : []
  const trimmed = (some: string[]): string[] => some.map(line => line.trim()).filter(Boolean)
  const stated = trimmed(messageOf(lines))
  const causeAndMessage = distinct(trimmed(cause).concat(stated))
  const message = distinct(withWholeFirstLine(causeAndMessage).concat(reason))
  const dropped = lines.length > MESSAGE_LINES ? trimmed(lines.filter(line => DROPPED_LINES.test(line))) : []
  const context = callSitesOf(lines).concat(trimmed(restOfTraceback(lines)), cleaned(details.context ?? []), dropped)
  const allShown = details.shown ? cleaned(details.shown) : lines
  const shown = withoutNoise(allShown, kind !== 'failure')
  const focus = shown.findIndex(line => line.includes(causeAndMessage[0] ?? ''))
  const texts = textsOf(message, context)
  const excerpt = joined(
    [...shorten(shown, focus), ...reason.filter(line => !PLAIN_EXIT.test(line))],
    EXCERPT_LINES + 1
  )
  const failure: Failure = {
    kind,
    message: texts.message,
    context: texts.context,
    // Equal strings are kept once.
    excerpt: excerpt === texts.message ? texts.message : excerpt,
    location: findLocation(lines),
    frame: findFrame(lines)
  }
  // The remaining fields are rare. They are set only when present, which saves memory.
  const sources = [printed, details.context ?? [], [details.cause ?? '', details.reason ?? '']]
  const credentials = credentialsIn(causeAndMessage.concat(reason, context), sources)
  const repeats = stated.length - distinct(stated).length
  const trail = trailOf(lines, details.frames ?? framesIn(allShown))
  if (texts.whole) failure.whole = texts.whole
  if (credentials) failure.credentials = credentials
  if (repeats > 0) failure.repeats = repeats
  if (trail.length > 0) failure.trail = trail
  return failure
}

/** One failure of two, such as a test's and its tear-down's. */
export function joinFailures(first: Failure, second: Failure): Failure {
  const both = [first, second]
  const linesOf = (part: 'message' | 'context'): string[] =>
    both.flatMap(failure => withText(((failure.whole ?? failure)[part] ?? '').split('\n')))
  const credentials = both.flatMap(failure => failure.credentials ?? [])
  const trail = [...(first.trail ?? []), ...(second.location ? [second.location] : []), ...(second.trail ?? [])]
  return {
    ...first,
    ...textsOf(linesOf('message'), linesOf('context')),
    credentials: credentials.length > 0 ? hashOf(credentials.join()) : undefined,
    repeats: (first.repeats ?? 0) + (second.repeats ?? 0) || undefined,
    trail: trail.length > 0 ? trail : undefined
  }
}

export interface OutputDetails extends FailureDetails {
  /** Lines that are known to be errors. */
  marked?: ReadonlySet<string>
  /** The lines that make the message after its first. By default, all that look like errors. */
  errorLines?: string[]
}

/** Builds a failure from output of any kind, in which the cause must first be found. */
export function describeOutput(kind: FailureKind, output: string[], details: OutputDetails = {}): Failure {
  const { marked, errorLines = errorLinesOf(output) } = details
  const causes = rankCauses(output, marked)
  const [best] = causes
  if (!best) return describe(kind, errorLines, details)
  const shown = details.shown ?? excerptOfCauses(output, causes)
  const failure = describe(kind, errorLines, { ...details, cause: output[best.saysWhy], shown })
  return { ...failure, location: findLocation(cleaned(blockAt(output, best, 2))) ?? failure.location }
}
