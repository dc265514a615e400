import { clip } from '../model/phrases.ts'
import { redact } from '../model/secrets.ts'
import type { Failure, FailureKind } from '../model/tests.ts'
import { detach } from './lines.ts'
import { findFrame, findLocation, isStackLine } from './locations.ts'
import { isMonitorLine } from './tail.ts'

const MESSAGE_LINES = 60
const EXCERPT_LINES = 20
const LINE_CHARS = 500

/** A line that only says where: GoogleTest's, Catch2's and MIGraphX's, on the console and in reports. */
const PLACE =
  /^(?:unknown file|(?:at )?[^\s:]\S{0,400}(?:\.\w{1,8}:\d+|\(\d+\)(?=:)))(?::(?: Failure| FAILED:| error: )?(?=\s*$)|: error: |$)|^FAILED:$/
const TROUBLE =
  /error|fail|fatal|assert|exception|abort|panic|fault|mismatch|expected|denied|not found|cannot|could not|unable|timed out|terminate called|what\(\)|^[^\s:]+:\d+:\d+: /i

/** The lines of a failure's own text that say what went wrong, the same from a log as from a report. */
function essence(lines: string[]): string[] {
  const pytest = lines.filter(line => /^E(?: {3}|$)/.test(line))
  if (pytest.length > 0) return pytest.map(line => line.slice(1).trim())
  const traceback = lines.findLastIndex(line => line.startsWith('Traceback (most recent call last)'))
  const own = traceback < 0 ? lines : lines.slice(traceback + 1).filter(line => !/^\s/.test(line))
  return own.map(line => line.replace(PLACE, '')).filter(line => !isStackLine(line))
}

/** From output of any kind, the lines that speak of trouble and the three after each; failing that, the last ones. */
export function errorLinesOf(output: string[]): string[] {
  const lines = output.filter(line => !isMonitorLine(line) && !/^##\[(?:end)?group\]/.test(line))
  let last = -Infinity
  const telling = lines.filter((line, index) => {
    if (TROUBLE.test(line) || PLACE.test(line) || isStackLine(line)) last = index
    return index - last <= 3
  })
  return telling.length > 0 ? telling : lines.slice(-8)
}

/** Equal for lines that differ only in their numbers. */
export const shapeOf = (line: string): string => line.replace(/\d+/g, '0')

const joined = (lines: string[], most: number): string =>
  detach(
    lines
      .slice(0, most)
      .map(line => clip(line, LINE_CHARS))
      .join('\n')
  )

export interface FailureDetails {
  /** What the tool itself calls the failure, such as a signal. */
  reason?: string
  /** The lines to show, if more than those that make the message. */
  shown?: string[]
  context?: string[]
}

const cleaned = (lines: string[]): string[] =>
  redact(lines.join('\n'))
    .split('\n')
    .filter(line => line.trim() !== '')

/** Makes a failure of the lines that a tool printed for it. All that is kept of logs and reports passes here. */
export function describe(kind: FailureKind, printed: string[], told: FailureDetails = {}): Failure {
  const lines = cleaned(printed)
  const reason = told.reason ? [redact(told.reason)] : []
  const said = essence(lines).map(line => line.trim())
  const message = [...new Set([...said, ...reason])].filter(Boolean)
  // The line that pytest marks tells two bare `assert False` apart.
  const marked = lines.some(line => line.startsWith('E ')) ? lines.filter(line => line.startsWith('> ')) : []
  const overflow = new Map(message.slice(MESSAGE_LINES).map(line => [shapeOf(line), line]))
  const context = [...marked, ...overflow.values(), ...(told.context ? cleaned(told.context) : [])]
  const shown = told.shown ? cleaned(told.shown) : lines
  const half = EXCERPT_LINES / 2
  const excerpt = shown.length > EXCERPT_LINES ? [...shown.slice(0, half), '…', ...shown.slice(-half)] : shown
  return {
    kind,
    message: joined(message, MESSAGE_LINES),
    context: context.length > 0 ? joined(context, MESSAGE_LINES) : undefined,
    excerpt: joined([...excerpt, ...reason], EXCERPT_LINES + 2),
    location: findLocation(lines),
    frame: findFrame(lines)
  }
}
