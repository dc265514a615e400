import { entryOf } from '../../../model/collections.ts'
import type { Failure } from '../../../model/tests.ts'
import { fingerprintOf } from './fingerprint.ts'

/** The digits after the point of a number that stands by itself. */
const FRACTION = /(?<= -?\d{1,20})\.\d+(?![^\s,;)])/g
const STAND_IN = '.9081726354'

/**
 * Gives `fingerprintOf(failure).text` quickly for very many failures. Most of their messages differ only in measured
 * fractions, which the text masks, so it is worked out once for each message with its fractions replaced.
 */
export function fingerprintTexts(): (failure: Failure) => string {
  const known = new Map<string, string | null>()
  return failure => {
    const { kind, frame, location } = failure
    const message = failure.message.replace(FRACTION, STAND_IN)
    const shared = entryOf(known, `${kind}\n${location?.file}\n${frame}\n${message}`, () => {
      const { text } = fingerprintOf({ ...failure, message })
      // A fraction that is left in the text tells this failure from others.
      return text.includes(STAND_IN) ? null : text
    })
    return shared ?? fingerprintOf(failure).text
  }
}
