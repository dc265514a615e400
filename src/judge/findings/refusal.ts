import type { Occurrence } from '../compare/base.ts'
import { candidatesAmong, differenceFromBase, isSameOccurrence } from '../compare/failures/same-failure.ts'
import type { Context, Problem } from '../problems/problem.ts'

/** Why the base's failure of a test or a build does not excuse this one: the first thing in which they differ. */
export function refusalClues({ base, failures }: Problem, context: Context): string[] {
  const onBase = base.find(view => view.failures.length > 0)?.failures ?? []
  const newest = onBase.at(-1)
  if (!newest) return []
  const candidatesFor = candidatesAmong(onBase)
  const isOld = (now: Occurrence, position: number): boolean => {
    for (const before of candidatesFor(now, position)) if (isSameOccurrence(now, before, context)) return true
    return false
  }
  const fresh = failures.findLast((now, position) => !isOld(now, position))
  if (!fresh) return []
  const closest = onBase.findLast(({ of }) => of?.session.scope === fresh.of?.session.scope) ?? newest
  const difference = differenceFromBase(fresh, closest, context)
  return difference ? [difference] : []
}
