import { LIMITS } from '../model/limits.ts'
import type { Failure, FailureKind } from '../model/tests.ts'
import { describe } from '../output/describe.ts'
import { withoutColour } from '../output/lines.ts'

/** The middle of a longer failure text is dropped. */
const KEPT_CHARS = 40_000

/** How test frameworks begin to say that they stopped a test at its time limit. */
const TIMED_OUT =
  /^(?:.*(?:TestTimedOut|ThreadTimeout)Exception|(?:Error: )?(?:Test (?:execution )?)?timed out (?:after|in)|.*Exceeded timeout of|test timeout|Test exceeded Timeout value)/i

/** Splits the text of a report's failure into lines as a console would show them. */
export function linesOf(text: string): string[] {
  const kept = text.length > KEPT_CHARS ? `${text.slice(0, KEPT_CHARS / 2)}\n${text.slice(-KEPT_CHARS / 2)}` : text
  // pytest writes an escape character as #x1B.
  const plain =
    kept.includes('[') || kept.includes('\u001b') ? withoutColour(kept.replaceAll('#x1B[', '\u001b[')) : kept
  const lines = plain.split(plain.includes('\r') ? /\r\n?|\n/ : '\n')
  return kept.length > LIMITS.lineChars ? lines.map(line => line.slice(0, LIMITS.lineChars)) : lines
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
