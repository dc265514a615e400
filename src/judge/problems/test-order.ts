import { groupBy, memoize } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import type { TestAttempt } from '../../model/tests.ts'
import type { Problem } from './problem.ts'
import { traitsOf } from '../../read/tools/index.ts'

/**
 * After one failure and one pass, a quarter of a shuffled suite is still suspect. A list longer than this helps nobody.
 */
const MOST_AFTER_ONE_FAILURE = 10
const MOST = 50

const orderOf = memoize(({ testAttempts }: Execution) => {
  const processes = groupBy(testAttempts, attempt => attempt.session)
  const positions = new Map<TestAttempt, number>()
  for (const attempts of processes.values()) attempts.forEach((attempt, index) => positions.set(attempt, index))
  return { processes, positions }
})

/** Where each test of a process first ran, in that order. */
const firstRunsOf = memoize((attempts: TestAttempt[]): Map<string, number> => {
  const positions = new Map<string, number>()
  attempts.forEach(({ name, status }, position) => {
    if (status !== 'skipped' && !positions.has(name)) positions.set(name, position)
  })
  return positions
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
  const ranBefore = (name: string, { all, at }: (typeof runs)[number]): boolean =>
    (firstRunsOf(all).get(name) ?? Infinity) < at
  const most = failing.length > 1 ? MOST : MOST_AFTER_ONE_FAILURE
  const suspects: string[] = []
  for (const [name, position] of firstRunsOf(first.all)) {
    if (position >= first.at) break
    if (passing.some(run => ranBefore(name, run)) || !failing.every(run => ranBefore(name, run))) continue
    if (suspects.push(name) > most) return []
  }
  return suspects.reverse()
}
