import { groupBy } from '../model/collections.ts'
import type { Occurrence } from './base.ts'
import { fingerprintOf, isSameFailure } from './fingerprint.ts'
import type { FailedAttempt, Observer } from './observe.ts'

/** With more failures than this under one name, they are indexed and not searched one by one. */
const FEW = 8

/** The failure as the execution's other source has it, if each source has just one. */
function inOtherSource({ execution, of }: Occurrence, observer: Observer): FailedAttempt | undefined {
  const all = of ? observer.failuresInAllSources(execution, of.key) : []
  return all.length === 2 ? all.find(({ session }) => session.origin !== of?.session.origin) : undefined
}

/** Like `isSameFailure`. A console and a report may word one failure differently, so like is compared with like. */
export function isSameOccurrence(now: Occurrence, before: Occurrence, observer: Observer): boolean {
  if (isSameFailure(now.failure, before.failure)) return true
  if (now.of?.session.origin === before.of?.session.origin) return false
  const otherNow = inOtherSource(now, observer)
  if (otherNow) return isSameFailure(otherNow.failure, before.failure)
  const otherBefore = inOtherSource(before, observer)
  return otherBefore !== undefined && isSameFailure(now.failure, otherBefore.failure)
}

/** Gives the earlier failures that may be the same as a failure, the likeliest first. A scanner may report thousands under one name. */
export function candidatesAmong(earlier: Occurrence[]): (now: Occurrence) => Iterable<Occurrence> {
  if (earlier.length <= FEW) return () => earlier
  const byScope = groupBy(earlier, ({ of }) => of?.session.scope)
  const byText = groupBy(earlier, ({ failure }) => fingerprintOf(failure).text)
  return function* ({ of, failure }) {
    yield* byScope.get(of?.session.scope) ?? []
    yield* byText.get(fingerprintOf(failure).text) ?? []
  }
}
