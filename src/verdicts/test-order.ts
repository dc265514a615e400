import { groupBy, memoize } from '../model/collections.ts'
import type { Execution } from '../model/execution.ts'
import type { TestAttempt } from '../model/tests.ts'
import type { Problem } from './problem.ts'
import { traitsOf } from '../tools/index.ts'

/** One failure and one pass leave a quarter of a shuffled suite under suspicion, which is no clue. */
const MOST_AFTER_ONE_FAILURE = 10
const MOST = 50

const orderOf = memoize(({ testAttempts }: Execution) => {
  const processes = groupBy(testAttempts, attempt => attempt.session)
  const positions = new Map<TestAttempt, number>()
  for (const attempts of processes.values()) attempts.forEach((attempt, index) => positions.set(attempt, index))
  return { processes, positions }
})

/** The tests that ran before each failure and before no pass, in the same process; the nearest first. */
export function suspectsOf({ observations }: Problem): string[] {
  // A report may list its tests out of order, and some tools give each test a separate process.
  const inOrder = ({ session }: TestAttempt): boolean =>
    session.origin === 'log' && session.namesPasses && !traitsOf(session).isolatesTests
  const runs = observations.flatMap(({ execution, testAttempts }) =>
    testAttempts.filter(inOrder).map(attempt => ({
      attempt,
      at: orderOf(execution).positions.get(attempt) ?? 0,
      all: orderOf(execution).processes.get(attempt.session) ?? []
    }))
  )
  const failing = runs.filter(({ attempt }) => attempt.failure)
  const passing = runs.filter(({ attempt }) => attempt.status === 'passed')
  const [first] = failing
  const sameOrder = passing.some(
    ({ at, all, attempt }) =>
      (at === first?.at && attempt.session.seed === first.attempt.session.seed) || all === first?.all
  )
  if (!first || passing.length === 0 || sameOrder) return []
  const before = ({ all, at }: (typeof runs)[number]): Set<string> =>
    new Set(
      all
        .slice(0, at)
        .filter(attempt => attempt.status !== 'skipped')
        .map(attempt => attempt.name)
    )
  const [beforeFailures, beforePasses] = [failing.map(before), passing.map(before)]
  const suspects = [...before(first)].filter(
    name => beforeFailures.every(names => names.has(name)) && !beforePasses.some(names => names.has(name))
  )
  return suspects.length > (failing.length > 1 ? MOST : MOST_AFTER_ONE_FAILURE) ? [] : suspects.reverse()
}
