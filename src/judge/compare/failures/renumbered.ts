import { groupBy, memoize } from '../../../model/collections.ts'
import type { Execution, RunEvidence } from '../../../model/execution.ts'
import { familyOf } from '../../../text/names.ts'
import { lanesOf } from '../base.ts'
import { isSameFailure } from './same-failure.ts'
import { distinctAttempts } from '../../facts/log-or-report.ts'
import { isFailed, type FailedAttempt } from '../../facts/observe.ts'
import { tellsItsCheck } from './place.ts'

/** Tools name a row of a table by its position, so a new row renames the tests of all the rows after it. */

/** The position in a name such as `sums[small-expected6]`, `sums(int)[6]` or `All/Sums.Small/6`. */
const POSITION = /(?<=\[(?:[^[]*[A-Za-z_])?)\d+(?=[-\]])|(?<=\/)\d+$/g
const HAS_POSITION = /\d(?:\]|-.*\])?$/

const withoutPosition = (key: string): string => key.replace(POSITION, '#')

const failedRowsOf = memoize((execution: Execution) =>
  groupBy(distinctAttempts(execution).filter(isFailed), ({ key }) => withoutPosition(key))
)
const familiesOf = memoize((execution: Execution) => groupBy(distinctAttempts(execution), ({ name }) => familyOf(name)))

/** How many rows the table has. Where passes are only counted, a new row shows in that count. */
const rowsOf = (execution: Execution, { name, session }: FailedAttempt): number =>
  (familiesOf(execution).get(familyOf(name))?.length ?? 0) + session.unnamedPasses

/** For each failed row, the base's failed row in the same order, if the table has changed and all fail as they did. */
const renamedRowsOf = memoize((execution: Execution) =>
  memoize((base: Execution): Map<string, string> => {
    const keys = new Map<string, string>()
    for (const [name, rows] of failedRowsOf(execution)) {
      const earlier = failedRowsOf(base).get(name)
      if (earlier?.length !== rows.length || rowsOf(execution, rows[0]) === rowsOf(base, earlier[0])) continue
      const pairs = rows.map((row, at) => [row, earlier[at] ?? row] as const)
      if (pairs.every(([row, before]) => row.key === before.key)) continue
      if (pairs.every(([{ failure }, before]) => isSameFailure(failure, before.failure) && tellsItsCheck(failure)))
        for (const [row, before] of pairs) keys.set(row.key, before.key)
    }
    return keys
  })
)

/** A failed test under the key that it has in a base run. */
export function underBaseKey(failed: FailedAttempt, execution: Execution, base: RunEvidence): FailedAttempt {
  if (!HAS_POSITION.test(failed.key)) return failed
  const baseExecution = lanesOf(base)
    .get(execution.lane)
    ?.findLast(({ job, green }) => job === execution.job && !green)
  const key = baseExecution && renamedRowsOf(execution)(baseExecution).get(failed.key)
  return key ? { ...failed, key } : failed
}
