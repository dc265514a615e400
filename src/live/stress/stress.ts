import { Tally } from '../../trends/compare/tally.ts'
import type { Comparison } from '../../model/comparison.ts'
import type { Execution, Gap } from '../../model/execution.ts'
import { shellProgram } from '../shell.ts'
import type { Supervisor } from '../supervisor.ts'
import { Contest } from './contest.ts'
import { ratesOf, type TestRate } from './rates.ts'
import { isRateSettled } from './sequential.ts'
import { Side } from './side.ts'

/** How often the tests of one command fail. Later versions of schema 1 may add fields. */
export interface Rates {
  schemaVersion: 1
  rounds: number
  /** Whether it stopped because every rate was known well enough. */
  settled: boolean
  /** The tests that failed. */
  tests: TestRate[]
  gaps: Gap[]
}

export interface StressOptions<Result> {
  rounds: number
  supervisor: Supervisor
  onRound(round: number, soFar: Result): void
}

/** Runs one round of a side. Undefined if it was cancelled, which says nothing of the tests. */
async function turnOf(side: Side, gaps: Map<string, Gap>, supervisor: Supervisor): Promise<Execution | undefined> {
  if (!supervisor.mayStartTests) return undefined
  const round = await side.runRound()
  for (const gap of round.gaps) gaps.set(gap.why, gap)
  return supervisor.cancel.aborted ? undefined : round.execution
}

const sideOf = async (script: string, supervisor: Supervisor, mayRunNothing = false): Promise<Side> =>
  new Side(script, await shellProgram(script, []), supervisor, mayRunNothing)

/** Runs a command until the failure rate of each test that fails is settled. */
export async function measure(script: string, options: StressOptions<Rates>): Promise<Rates> {
  const { rounds, supervisor } = options
  const [side, tally, gaps] = [await sideOf(script, supervisor), new Tally(false), new Map<string, Gap>()]
  let result: Rates = { schemaVersion: 1, rounds: 0, settled: false, tests: [], gaps: [] }
  while (result.rounds < rounds && !result.settled) {
    const execution = await turnOf(side, gaps, supervisor)
    if (!execution) break
    tally.add(execution)
    const tests = ratesOf(tally)
    const settled = tests.length > 0 && tests.every(isRateSettled)
    result = { ...result, rounds: result.rounds + 1, settled, tests, gaps: [...gaps.values()] }
    options.onRound(result.rounds, result)
  }
  return result
}

/** Runs two commands by turns until it is settled whether the second has fixed what fails in the first. */
export async function contest(before: string, after: string, options: StressOptions<Comparison>): Promise<Comparison> {
  const { rounds, supervisor } = options
  const sides = [await sideOf(before, supervisor), await sideOf(after, supervisor, true)] as const
  const [state, gaps] = [new Contest(), new Map<string, Gap>()]
  let result = state.result([])
  for (let round = 1; round <= rounds && !result.isSettled; round++) {
    const executions: (Execution | undefined)[] = []
    // A coin says which goes first, so that a fault that comes every other launch cannot pick a side.
    for (const index of round === 1 || Math.random() < 0.5 ? ([0, 1] as const) : ([1, 0] as const))
      executions[index] = await turnOf(sides[index], gaps, supervisor)
    if (!executions[0] || !executions[1]) break
    state.addRound(executions[0], executions[1])
    result = state.result([...gaps.values()])
    options.onRound(round, result.comparison)
  }
  return result.comparison
}
