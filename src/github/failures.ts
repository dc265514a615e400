import { messageOf, Unreadable } from '../text/errors.ts'
import { clip } from '../text/phrases.ts'
import { redact } from '../text/redact.ts'

/** An answer from GitHub that trying again would not change. */
export class Refused extends Unreadable {
  constructor(
    readonly status: number,
    message: string
  ) {
    super(message)
  }
}

/** GitHub asks for a pause. It has not acted on the request. */
export class RateLimited extends Error {
  constructor(readonly until: number) {
    super("GitHub's rate limit was reached")
  }
}

export const hasStatus = (error: unknown, ...statuses: number[]): boolean =>
  error instanceof Refused && statuses.includes(error.status)

/** Error texts may quote a signed URL. */
export const safeMessage = (error: unknown): string =>
  clip(redact(messageOf(error).replace(/(?: - )?https?:\/\/\S+/g, '')), 200)

interface HttpError {
  response?: { status: number; headers: Record<string, string | undefined> }
}

/** Sorts an error of the API client into one to wait for, one to give up on, or one to try again. */
export function classify(error: unknown): Error {
  if (error instanceof Unreadable) return error
  const { response } = error as HttpError
  if (!response) return new Error(`the connection failed (${safeMessage(error)})`)
  const { status, headers } = response
  const exhausted = headers['x-ratelimit-remaining'] === '0'
  const after = headers['retry-after']
  if (
    status === 429 ||
    (status === 403 && (after !== undefined || exhausted || /rate limit/i.test(messageOf(error))))
  ) {
    const resumeAt =
      after === undefined
        ? Number(exhausted ? headers['x-ratelimit-reset'] : NaN) * 1000
        : Date.now() + Number(after) * 1000
    return new RateLimited(resumeAt || Date.parse(after ?? '') || Date.now() + 60_000)
  }
  const message = `HTTP ${status}: ${safeMessage(error)}`
  return status >= 500 || status === 408 ? new Error(message) : new Refused(status, message)
}
