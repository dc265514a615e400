import { groupBy, memoize } from '../model/collections.ts'
import type { Execution } from '../model/execution.ts'
import { familyOf } from '../model/names.ts'
import type { Occurrence } from './base.ts'
import { fingerprintOf } from './fingerprint.ts'
import { isFailed, type FailedAttempt, type Observer } from './observe.ts'
import { isSameOccurrence } from './same-failure.ts'

/** Comparing each failure of a family with each other one would take minutes where thousands fail. */
const MOST_COMPARED = 200

/** The tests of a family that fail like one of them, in one execution. */
export interface Alike {
  /** Those that are shown to fail in the same way. */
  keys: Set<string>
  /** How many the failure hit at once. */
  members: number
}

const failuresByFamily = memoize(({ testAttempts }: Execution) =>
  groupBy(testAttempts.filter(isFailed), attempt => familyOf(attempt.name))
)

const keysOf = (attempts: FailedAttempt[]): Set<string> => new Set(attempts.map(({ key }) => key))

const testsByText = memoize((failures: FailedAttempt[]): Map<string, number> => {
  const byText = groupBy(failures, ({ failure }) => fingerprintOf(failure).text)
  return new Map([...byText].map(([text, attempts]) => [text, keysOf(attempts).size]))
})

/**
 * `failed` is the attempt of `now`. Where very many of its family fail, only the test itself is compared in full, and
 * the others are counted by their masked text.
 */
export function alikeIn(execution: Execution, now: Occurrence, failed: FailedAttempt, observer: Observer): Alike {
  const family = failuresByFamily(execution).get(familyOf(failed.name)) ?? []
  const isLarge = family.length > MOST_COMPARED
  const compared = isLarge ? observer.failuresInAllSources(execution, failed.key) : family
  const same = compared.filter(of => isSameOccurrence(now, { execution, failure: of.failure, of }, observer))
  const keys = keysOf(same)
  const counts = isLarge ? same.map(({ failure }) => testsByText(family).get(fingerprintOf(failure).text) ?? 0) : []
  return { keys, members: Math.max(keys.size, ...counts) }
}
