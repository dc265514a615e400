import { sumOf } from '../../../model/collections.ts'

/** The failure rates that are considered: never, always, and from 0.4% to 95% in even steps of the log odds. */
export const RATES = [0, ...Array.from({ length: 18 }, (_, step) => 1 / (1 + Math.exp(5.5 - step / 2))), 1]

/** A commit must move the rate up this many steps to be blamed. Two steps multiply the odds by 2.7. */
const LEAST_STEPS = 2
/** Before any run: the chance that the failure is steady, and that there was none before the culprit. */
const STEADY = 0.5
const NEW_FAILURE = 0.7

/** The failure rates before and after a culprit, as positions in `RATES`, with their chance before any run. */
export interface RatePair {
  before: number
  after: number
  prior: number
}

const ALWAYS = RATES.length - 1

/** Shares a chance out among the flaky rates below a position. Rare flakes are more common than frequent ones. */
function flakyRates(below: number, chance: number): [position: number, chance: number][] {
  const weights = RATES.slice(1, Math.max(1, below)).map(rate => Math.sqrt(rate) * (1 - rate))
  const total = sumOf(weights, weight => weight)
  return weights.map((weight, index) => [index + 1, (chance * weight) / total])
}

const FAILING: [position: number, chance: number][] = [...flakyRates(ALWAYS, 1 - STEADY), [ALWAYS, STEADY]]

export const NEVER_FAILS: RatePair[] = [{ before: 0, after: 0, prior: 1 }]

export const STARTS_TO_FAIL: RatePair[] = FAILING.map(([after, prior]) => ({ before: 0, after, prior }))

export const FAILS_MORE: RatePair[] = FAILING.flatMap(([after, prior]) => {
  const flaky = flakyRates(after - LEAST_STEPS + 1, prior * (1 - NEW_FAILURE))
  return [
    { before: 0, after, prior: flaky.length > 0 ? prior * NEW_FAILURE : prior },
    ...flaky.map(([before, chance]) => ({ before, after, prior: chance }))
  ]
})
