import { randomInt } from 'node:crypto'
import type { Comparison } from '../../model/comparison.ts'
import type { Gap } from '../../model/execution.ts'
import type { Conditions, Rates } from '../../model/stress.ts'
import { Contest } from './contest.ts'
import { RateMeter } from './rates.ts'
import { isRateSettled } from './sequential.ts'
import { Side, type RoundResult, type SideOptions } from './side.ts'
import { subjectOf } from './subject.ts'

/** Every tool takes a seed up to this. */
export const MOST_SEED = 99_999

export interface StressOptions<Result> extends SideOptions {
  rounds: number
  /** No round but the first starts unless it is likely to end within this time. */
  budgetMs?: number
  conditions: Conditions
  onRound(round: number, soFar: Result): void
}

export const seedFor = ({ shuffle }: Conditions): number | undefined =>
  shuffle === 'random' ? randomInt(MOST_SEED) + 1 : shuffle

/** The numbers of the rounds, from 1, for as long as the limits allow. */
export function* roundsWithin({ rounds, budgetMs = Infinity, supervisor }: StressOptions<never>): Generator<number> {
  const startedAt = performance.now()
  for (let round = 1; round <= rounds && supervisor.mayStartTests; round++) {
    yield round
    if (((performance.now() - startedAt) * (round + 1)) / round > budgetMs) return
  }
}

/** The gaps of many rounds, with each cause once. */
export const withGaps = (gaps: Gap[], ...rounds: RoundResult[]): Gap[] => [
  ...new Map([...gaps, ...rounds.flatMap(round => round.gaps)].map(gap => [gap.why, gap])).values()
]

export const sideOf = async (script: string, options: SideOptions): Promise<Side> =>
  new Side(script, [await subjectOf(script)], options)

/** Runs a side until the failure rate of all that fails is settled, or until `isEnough` says so after a round. */
export async function measure(
  side: Side,
  options: StressOptions<Rates>,
  isEnough: (soFar: Rates, latest: RoundResult) => boolean = () => false
): Promise<Rates> {
  const meter = new RateMeter()
  let result: Rates = { schemaVersion: 1, rounds: 0, settled: false, tests: [], gaps: [] }
  for (const rounds of roundsWithin(options)) {
    const round = await side.runRound(options.conditions, seedFor(options.conditions))
    if (!round) break
    meter.addRound(round.execution)
    const tests = meter.rates()
    const settled = tests.length > 0 && tests.every(isRateSettled)
    result = { ...result, rounds, settled, tests, gaps: withGaps(result.gaps, round) }
    options.onRound(rounds, result)
    if (isEnough(result, round) || settled) break
  }
  return result
}

/** Runs two commands by turns until it is settled whether the second has fixed what fails in the first. */
export async function contest(before: string, after: string, options: StressOptions<Comparison>): Promise<Comparison> {
  const sides = [await sideOf(before, options), await sideOf(after, { ...options, mayRunNothing: true })] as const
  const state = new Contest()
  let result = state.result([])
  for (const round of roundsWithin(options)) {
    const seed = seedFor(options.conditions)
    const turns: (RoundResult | undefined)[] = []
    // A coin says which goes first, so that a fault that comes every other launch cannot pick a side.
    for (const index of round === 1 || Math.random() < 0.5 ? ([0, 1] as const) : ([1, 0] as const))
      turns[index] = await sides[index].runRound(options.conditions, seed)
    const [earlier, later] = turns
    if (!earlier || !later) break
    state.addRound(earlier.execution, later.execution)
    result = state.result(withGaps(result.comparison.gaps, earlier, later), later.advice)
    options.onRound(round, result.comparison)
    if (result.isSettled) break
  }
  return result.comparison
}
