import { hasHashedText } from '../../judge/compare/failures/hash.ts'
import { groupBy } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import { familyOf } from '../../text/names.ts'
import type { Failure } from '../../model/tests.ts'

interface Named {
  /** Equal for a test, or for a kind of cause, in any run. */
  key: string
  /** The same for all the tests of a family. */
  family: string
  failure: Failure
}

const failuresOf = ({ testAttempts, causes }: Execution): Named[] => [
  ...testAttempts.flatMap(({ key, name, failure }) => (failure ? [{ key, family: familyOf(name), failure }] : [])),
  ...causes.map(({ kind, failure }) => ({ key: `\n${kind}`, family: `\n${kind}`, failure }))
]

/**
 * Returns a check of whether a digest's execution holds too little to excuse the wanted ones, so its log is needed.
 * A different hash does not say whether the difference is noise, and old formats do not hold all that a failed step printed.
 */
export function lacksProofFor(wanted: Execution[]): (stored: Execution) => boolean {
  const failures = wanted.flatMap(failuresOf)
  const byKey = groupBy(failures, ({ key }) => key)
  const families = new Set(failures.map(({ family }) => family))
  const isUndecided = ({ key, family, failure }: Named): boolean =>
    families.has(family) &&
    (failure.fromOldDigest === true ||
      (failure.hash !== undefined && !byKey.get(key)?.some(now => hasHashedText(now.failure, failure))))
  return stored =>
    (stored.fromOldDigest === true && !stored.green && stored.logRead) || failuresOf(stored).some(isUndecided)
}
