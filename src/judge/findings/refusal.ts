import type { Occurrence } from '../compare/base.ts'
import { candidatesAmong, differenceFromBase, isSameOccurrence } from '../compare/failures/same-failure.ts'
import type { Context, Problem } from '../problems/problem.ts'

/** Why the base's failure of a test or a build does not excuse this one: the first thing in which they differ. */
export function refusalClues({ base, failures }: Problem, context: Context): string[] {
  const onBase = base.find(view => view.failures.length > 0)?.failures.toReversed()
  if (!onBase?.[0]) return []
  const candidatesFor = candidatesAmong(onBase)
  const isOld = (now: Occurrence): boolean => {
    for (const before of candidatesFor(now)) if (isSameOccurrence(now, before, context)) return true
    return false
  }
  const fresh = failures.findLast(now => !isOld(now))
  if (!fresh) return []
  const closest = onBase.find(({ of }) => of?.session.scope === fresh.of?.session.scope) ?? onBase[0]
  const difference = differenceFromBase(fresh, closest, context)
  return difference ? [difference] : []
}
