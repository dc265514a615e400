import { LIMITS } from '../../model/limits.ts'
import type { Failure, FailureKind } from '../../model/tests.ts'
import { describe } from '../console/describe.ts'
import { gather } from '../console/gather.ts'
import { cutLine, withoutColour } from '../console/lines.ts'

/** However long a text is, its last lines are kept, since they often say why. */
const LAST_LINES = 256

/** How test frameworks begin to say that they stopped a test at its time limit. */
const TIMED_OUT =
  /^(?:.*(?:TestTimedOut|ThreadTimeout)Exception|(?:Error: )?(?:Test (?:execution )?)?timed out (?:after|in)|.*Exceeded timeout of|test timeout|Test exceeded Timeout value)/i

/** Splits the text of a report's failure into lines as a console would show them. */
export function linesOf(text: string): string[] {
  // pytest writes an escape character as #x1B.
  const plain =
    text.includes('[') || text.includes('\u001b') ? withoutColour(text.replaceAll('#x1B[', '\u001b[')) : text
  const lines = plain.split(plain.includes('\r') ? /\r\n?|\n/ : '\n')
  if (text.length <= LIMITS.lineChars) return lines
  const kept: string[] = []
  for (const line of lines.slice(0, -LAST_LINES)) gather(kept, cutLine(line, false))
  return kept.concat(lines.slice(-LAST_LINES).map(line => cutLine(line, false)))
}

/** A failure's message and then its details, unless the details repeat the message. */
export function withMessage(message: string, details: string): string {
  const headline = /\S.*/.exec(message)?.[0].trimEnd() ?? ''
  return details.trim() === '' ? message : details.includes(headline) ? details : `${message}\n${details}`
}

export const saysTimedOut = (headline: string): boolean => TIMED_OUT.test(headline.trim().slice(0, 200))

/** The same failure, as a test that was stopped after running for its whole duration. */
export const asTimeout = (failure: Failure, durationMs = 0): Failure => ({
  ...failure,
  kind: 'timeout',
  stall: { idleMs: durationMs, elapsedMs: durationMs }
})

/** Makes a failure of an exception's message and stack trace. */
export function exceptionFailure(
  { message, trace }: { message: string; trace: string },
  durationMs: number | undefined,
  kind: FailureKind = 'failure'
): Failure {
  // A frame is known by its indent, which some tools trim. A trace of frames alone never repeats the message.
  const frames = trace.replace(/^at /gm, '  at ')
  const text = /^\s*at /.test(trace) ? `${message}\n${frames}` : withMessage(message, frames)
  const failure = describe(kind, linesOf(text))
  return kind === 'timeout' || saysTimedOut(failure.message) ? asTimeout(failure, durationMs) : failure
}
