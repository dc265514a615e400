import { lanesOf, type Occurrence } from '../compare/base.ts'
import { chanceOfStreak, hitsAboutAsMany } from '../compare/flakiness.ts'
import { failedAttemptsOf } from '../facts/observe.ts'
import { isSameOccurrence } from '../compare/failures/same-failure.ts'
import { groupBy, memoize, sumOf } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import { familyOf } from '../../text/names.ts'
import type { Context, Problem } from './problem.ts'

export interface BaseFlake {
  /** Base executions that show the failure, of those that could have. */
  shown: number
  executions: number
  streak: number
  probability: number
  /** Set if the base shows it only in other members of the test's family. */
  family?: string
}

/** With more at once, the base excuses none. Comparing each with each would take minutes where thousands fail. */
const MOST_FAILURES_IN_FAMILY = 200

const failuresByFamily = memoize((execution: Execution) =>
  groupBy(
    failedAttemptsOf(execution).map((of): Required<Occurrence> => ({ execution, failure: of.failure, of })),
    ({ of }) => familyOf(of.name)
  )
)

/** The most tests of one name, such as the rows of a table, that failed in one report or step. */
const scopesOf = (failures: Occurrence[]): number =>
  Math.max(
    0,
    ...[...groupBy(failures, ({ execution, of }) => `${execution.id}\n${of?.session.source}`).values()].map(
      together => new Set(together.map(({ of }) => of?.session.scope)).size
    )
  )

/** Whether the base flakes in the same way, and how likely that makes this many failures in a row. */
export const baseFlakeOf = (problem: Problem, context: Context): BaseFlake | undefined =>
  problem.base.length === 0 ? undefined : baseFlakesIn(context)(problem)

/** Several rules ask about one problem. */
const baseFlakesIn = memoize((context: Context) => memoize((problem: Problem) => findBaseFlake(problem, context)))

function findBaseFlake(
  { test, last, failures, failedAttempts, lane, base, unread }: Problem,
  context: Context
): BaseFlake | undefined {
  const { evidence, observer } = context
  // In an attempt that could not be read, it may have failed in another way.
  if (test === null || !last.of || unread.length > 0) return undefined
  const family = familyOf(last.of.name)
  if ((failuresByFamily(last.execution).get(family)?.length ?? 0) > MOST_FAILURES_IN_FAMILY) return undefined
  const familyIn = (execution: Execution): Required<Occurrence>[] => failuresByFamily(execution).get(family) ?? []
  const alike = (execution: Execution): Set<string> =>
    new Set(
      familyIn(execution)
        .filter(before => isSameOccurrence(last, before, context))
        .map(({ of }) => of.key)
    )
  const runs = base.map((view, index) => {
    const run = evidence.base[index]
    const inLane = (run && lanesOf(run).get(lane)) ?? []
    const showing = inLane.map(execution => ({ execution, keys: alike(execution) })).filter(({ keys }) => keys.size > 0)
    const recovered = showing.some(({ execution, keys }) =>
      inLane.some(
        other => other.job === execution.job && [...keys].some(key => observer.observe(other, key, last.of).passed)
      )
    )
    const ran = new Set([
      ...view.passes,
      ...view.unread,
      ...[...view.failures, ...showing].map(occurrence => occurrence.execution)
    ])
    return { view, showing, recovered, ran: ran.size + Number(view.state === 'unknown' && ran.size === 0) }
  })
  const showing = runs.flatMap(run => run.showing)
  const onBase = showing.flatMap(({ execution, keys }) => familyIn(execution).filter(({ of }) => keys.has(of.key)))
  const isOld = (now: Occurrence): boolean => onBase.some(before => isSameOccurrence(now, before, context))
  if (!failures.every(isOld)) return undefined
  // A base that broke and was mended is no flake: it must fail and pass on one commit, or fail, mend and fail again.
  const steady = (run: (typeof runs)[number]): boolean =>
    new Set(run.showing.map(({ execution }) => execution.job)).size < run.showing.length
  const course = runs
    .map(run => (run.showing.length > 0 ? (steady(run) ? '!' : 'x') : run.view.passes.length > 0 ? '.' : ''))
    .join('')
  const wandering =
    new Set(showing.map(({ keys }) => [...keys].sort().join())).size > 1 && showing.every(({ keys }) => keys.size === 1)
  if (!runs.some(run => run.recovered) && !/x\.+x/.test(course) && !wandering) return undefined
  const { key } = last.of
  const inFamilyOnly = !showing.some(({ keys }) => keys.has(key))
  // A race that moves between a family's tests rarely hits the same test twice, or many more at once than ever before.
  const members = new Set(
    familyIn(last.execution)
      .filter(isOld)
      .map(({ of }) => of.key)
  ).size
  const membersOnBase = Math.max(...showing.map(({ keys }) => keys.size))
  const streak = failedAttempts + Math.max(0, members - membersOnBase)
  const executions = sumOf(runs, run => run.ran)
  const moreNamesakes = scopesOf(failures) > Math.max(1, ...base.map(view => scopesOf(view.failures)))
  const implausible = moreNamesakes || (inFamilyOnly && failedAttempts > 1) || !hitsAboutAsMany(members, membersOnBase)
  const probability = implausible ? 0 : chanceOfStreak({ failures: showing.length, executions }, streak)
  return { shown: showing.length, executions, streak, probability, family: inFamilyOnly ? family : undefined }
}
