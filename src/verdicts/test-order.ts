import { groupBy, memoize } from '../model/collections.ts'
import type { Execution } from '../model/execution.ts'
import type { TestAttempt } from '../model/tests.ts'
import type { Problem } from './problem.ts'
import { traitsOf } from '../tools/index.ts'

/** One failure and one pass leave a quarter of a shuffled suite under suspicion, which is no clue. */
const MOST_AFTER_ONE_FAILURE = 10
const MOST = 50

const orderOf = memoize(({ testAttempts }: Execution) => {
  const processes = groupBy(testAttempts, one => one.session)
  const positions = new Map<TestAttempt, number>()
  for (const own of processes.values()) own.forEach((one, index) => positions.set(one, index))
  return { processes, positions }
})

/** The tests that ran before each failure and before no pass, in the same process; the nearest first. */
export function suspectsOf({ observations }: Problem): string[] {
  // A report may list its tests in another order than they ran in, and ctest and lit give each test its own process.
  const inOrder = ({ session }: TestAttempt): boolean =>
    session.origin === 'log' && session.namesPasses && !traitsOf(session).isolatesTests
  const runs = observations.flatMap(({ execution, testAttempts }) =>
    testAttempts.filter(inOrder).map(one => ({
      one,
      at: orderOf(execution).positions.get(one) ?? 0,
      all: orderOf(execution).processes.get(one.session) ?? []
    }))
  )
  const failing = runs.filter(({ one }) => one.failure)
  const passing = runs.filter(({ one }) => one.status === 'passed')
  const [first] = failing
  const sameOrder = passing.some(
    ({ at, all, one }) => (at === first?.at && one.session.seed === first.one.session.seed) || all === first?.all
  )
  if (!first || passing.length === 0 || sameOrder) return []
  const before = ({ all, at }: (typeof runs)[number]): Set<string> =>
    new Set(
      all
        .slice(0, at)
        .filter(one => one.status !== 'skipped')
        .map(one => one.name)
    )
  const [guilty, cleared] = [failing.map(before), passing.map(before)]
  const suspects = [...before(first)].filter(
    name => guilty.every(names => names.has(name)) && !cleared.some(names => names.has(name))
  )
  return suspects.length > (failing.length > 1 ? MOST : MOST_AFTER_ONE_FAILURE) ? [] : suspects.reverse()
}
