import { unique } from '../model/collections.ts'
import { clip } from '../model/phrases.ts'
import { redact } from '../model/secrets.ts'
import type { Failure, FailureKind } from '../model/tests.ts'
import { callSitesOf } from './call-sites.ts'
import { rankCauses, shapeOf } from './cause.ts'
import { blockAt, EXCERPT_LINES, excerptOfCauses, shorten, withoutNoise } from './excerpt.ts'
import { withoutLabel } from './labels.ts'
import { detach } from './lines.ts'
import { findFrame, findLocation, isStackLine } from './locations.ts'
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

/** The lines of a failure that say what went wrong. A log and a report of one failure give the same lines. */
function messageOf(lines: string[]): string[] {
  const marked = lines.filter(line => /^E(?: {3}|$)/.test(line))
  if (marked.length > 0) return [...failedSource(lines, marked), ...marked.map(line => line.slice(1).trim())]
  const traceback = lines.findLastIndex(line => line.startsWith('Traceback (most recent call last)'))
  const errorPart = traceback < 0 ? lines : lines.slice(traceback + 1).filter(line => !/^\s/.test(line))
  return errorPart.map(line => line.replace(PLACE, '')).filter(line => !isStackLine(line))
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
    if (TROUBLE.test(line) || PLACE.test(line) || isStackLine(line)) last = index
    return index - last <= 3
  })
  return errorLines.length > 0 ? errorLines : lines.slice(-8)
}

const distinct = (lines: string[]): string[] => (lines.length > 1 ? unique(lines) : lines)

const lastOfEachShape = (lines: string[]): string[] => [...new Map(lines.map(line => [shapeOf(line), line])).values()]

const joined = (lines: string[], maxLines: number): string =>
  detach(
    lines
      .slice(0, maxLines)
      .map(line => clip(line, LINE_CHARS))
      .join('\n')
  )

export interface FailureDetails {
  /** What the tool itself calls the failure, such as a signal. */
  reason?: string
  /** The line that says why, if that is not the first. The message opens with it. */
  cause?: string
  /** The lines for the excerpt, if they differ from those that make the message. */
  shown?: string[]
  /** Further lines that must agree before another failure counts as the same. */
  context?: string[]
}

const cleaned = (lines: string[]): string[] =>
  lines.length === 0
    ? lines
    : redact(lines.join('\n'))
        .split('\n')
        .filter(line => line.trim() !== '')

/** Builds a failure from the lines that a tool printed for it, with credentials masked. */
export function describe(kind: FailureKind, printed: string[], details: FailureDetails = {}): Failure {
  const lines = cleaned(printed)
  const reason = details.reason ? [redact(details.reason)] : []
  const cause = details.cause ? messageOf(cleaned([withoutLabel(details.cause)])) : []
  const said = distinct(
    cause
      .concat(messageOf(lines))
      .map(line => line.trim())
      .filter(Boolean)
  )
  const message = distinct(withWholeFirstLine(said).concat(reason))
  const overflow = message.length > MESSAGE_LINES ? lastOfEachShape(message.slice(MESSAGE_LINES)) : []
  const context = callSitesOf(lines).concat(overflow, cleaned(details.context ?? []))
  const shown = withoutNoise(details.shown ? cleaned(details.shown) : lines, kind !== 'failure')
  const focus = shown.findIndex(line => line.includes(said[0] ?? ''))
  const text = joined(message, MESSAGE_LINES)
  const excerpt = joined(
    [...shorten(shown, focus), ...reason.filter(line => !PLAIN_EXIT.test(line))],
    EXCERPT_LINES + 1
  )
  return {
    kind,
    message: text,
    context: context.length > 0 ? joined(context, MESSAGE_LINES) : undefined,
    // Equal strings are kept once.
    excerpt: excerpt === text ? text : excerpt,
    location: findLocation(lines),
    frame: findFrame(lines)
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
