import { sumOf } from '../../model/collections.ts'
import type { Conditions, Trial } from '../../model/stress.ts'

const SHARDS = 4
/** With this many failing rounds, the best conditions are clear. */
const ENOUGH_FAILURES = 25
/** How many orders that failed are tried again. */
const MOST_SEEDS = 3
/** Simpler conditions win if they fail at least this share as often, in enough rounds to tell. */
const NEARLY = { share: 0.8, failingRounds: 5 }

/** Each by itself, and then the pairs in which one sharpens the other. */
const CANDIDATES: Conditions[] = [
  {},
  { shuffle: 'random' },
  { shards: SHARDS },
  { load: true },
  { oneCore: true },
  { shards: SHARDS, oneCore: true },
  { shards: SHARDS, shuffle: 'random' },
  { shards: SHARDS, shuffle: 'random', load: true }
]

const keyOf = ({ shards, shuffle, load, oneCore }: Conditions): string => [shards, shuffle, load, oneCore].join()

const rateOf = ({ failingRounds, seconds }: Trial): number => failingRounds / seconds

/** A cautious estimate of the failing rounds a second, so that one lucky round does not win. */
const leastRateOf = ({ failingRounds, seconds }: Trial): number =>
  failingRounds && (failingRounds - Math.sqrt(failingRounds) + 0.1) / seconds

/** Picks the conditions of each round, to find those with the most failing rounds a second. It is a bandit's search. */
export class ConditionSearch {
  private readonly trials = new Map<string, Trial>()

  /** The `given` conditions hold in every round. */
  constructor(given: Conditions, isPossible: (conditions: Conditions) => boolean) {
    for (const candidate of CANDIDATES.filter(isPossible)) this.offer({ ...candidate, ...given })
  }

  get isSettled(): boolean {
    return [...this.trials.values()].some(({ failingRounds }) => failingRounds >= ENOUGH_FAILURES)
  }

  /** The trial whose rate could be the highest. While nothing fails, that gives each the same time. */
  next(): Trial {
    const trials = [...this.trials.values()]
    const doubt = Math.log(2 + sumOf(trials, ({ rounds }) => rounds)) / 2
    const highestRateOf = ({ failingRounds, seconds }: Trial): number =>
      (failingRounds + doubt + Math.sqrt(2 * failingRounds * doubt)) / seconds
    return trials.reduce((best, trial) => (highestRateOf(trial) > highestRateOf(best) ? trial : best))
  }

  record(trial: Trial, failed: boolean, seconds: number, seed: number | undefined): void {
    trial.rounds++
    trial.failingRounds += Number(failed)
    trial.seconds += seconds
    // If the order is what made it fail, that order fails every time. Where all orders fail, none is special.
    const isSpecial = failed && trial.conditions.shuffle === 'random' && trial.failingRounds < trial.rounds
    const seeds = [...this.trials.values()].filter(({ conditions }) => typeof conditions.shuffle === 'number')
    if (isSpecial && seeds.length < MOST_SEEDS) this.offer({ ...trial.conditions, shuffle: seed })
  }

  /** The trials that have had a round, the best first. */
  ranked(): Trial[] {
    const tried = [...this.trials.values()].filter(({ rounds }) => rounds > 0)
    const byRate = tried.toSorted((a, b) => leastRateOf(b) - leastRateOf(a))
    const [top] = byRate
    if (!top) return []
    const isNear = (trial: Trial): boolean =>
      trial.failingRounds >= NEARLY.failingRounds && rateOf(trial) >= NEARLY.share * rateOf(top)
    const best = tried.find(trial => trial === top || isNear(trial)) ?? top
    return [best, ...byRate.filter(trial => trial !== best)]
  }

  private offer(conditions: Conditions): void {
    const key = keyOf(conditions)
    if (!this.trials.has(key)) this.trials.set(key, { conditions, rounds: 0, failingRounds: 0, seconds: 0 })
  }
}
