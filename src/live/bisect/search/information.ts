import { entryOf, sumOf } from '../../../model/collections.ts'
import type { Belief } from './belief.ts'
import { RATES } from './rates.ts'

/** A smaller chance changes no choice, and is left out for speed. */
const NEGLIGIBLE = 1e-7

/** The chance of each number of failures in a batch of runs. */
type Distribution = Float64Array

export interface Forecast {
  /** How much the batch is expected to tell of the culprit. */
  bits: number
  failures: number
}

function binomial(runs: number, rate: number): Distribution {
  const chances = new Float64Array(runs + 1)
  for (let failures = 0, logWays = 0; failures <= runs; failures++) {
    const passes = runs - failures
    chances[failures] = Math.exp(
      logWays + (failures && failures * Math.log(rate)) + (passes && passes * Math.log(1 - rate))
    )
    logWays += Math.log(passes / (failures + 1))
  }
  return chances
}

const binomials = new Map<number, Distribution[]>()

function addTo(sum: Distribution, part: Distribution, share: number): void {
  for (let index = 0; index < sum.length; index++) sum[index] = (sum[index] ?? 0) + share * (part[index] ?? 0)
}

function entropyOf(chances: Distribution): number {
  let bits = 0
  for (const chance of chances) if (chance > NEGLIGIBLE) bits -= chance * Math.log2(chance)
  return bits
}

/** What a batch of runs gives when the failure rate is uncertain. */
interface BatchOutcome {
  failureChances: Distribution
  entropy: number
  failures: number
}

function outcomeOf(runs: number, rateChances: number[]): BatchOutcome {
  const failureChances = new Float64Array(runs + 1)
  let failures = 0
  entryOf(binomials, runs, () => RATES.map(rate => binomial(runs, rate))).forEach((distribution, position) => {
    const chance = rateChances[position] ?? 0
    if (chance > NEGLIGIBLE) addTo(failureChances, distribution, chance)
    failures += chance * runs * (RATES[position] ?? 0)
  })
  return { failureChances, entropy: entropyOf(failureChances), failures }
}

/** Gives the forecast for a batch of runs on any commit. Its bits are the mutual information of failures and culprit. */
export function forecaster({ chances, stretches }: Belief, runs: number): (commit: number) => Forecast {
  const likely = stretches
    .filter(({ chance }) => chance > NEGLIGIBLE)
    .map(stretch => ({
      stretch,
      before: outcomeOf(runs, stretch.ratesBefore),
      after: outcomeOf(runs, stretch.ratesAfter)
    }))
  return commit => {
    const failureChances = new Float64Array(runs + 1)
    let [noise, failures] = [0, 0]
    const add = (outcome: BatchOutcome, chance: number): void => {
      if (chance < NEGLIGIBLE) return
      addTo(failureChances, outcome.failureChances, chance)
      noise += chance * outcome.entropy
      failures += chance * outcome.failures
    }
    for (const { stretch, before, after } of likely) {
      const { first, last, chance } = stretch
      const hasCulprit = commit >= last ? chance : sumOf(chances.slice(first, commit + 1), each => each)
      add(after, hasCulprit)
      add(before, chance - hasCulprit)
    }
    return { bits: entropyOf(failureChances) - noise, failures }
  }
}
