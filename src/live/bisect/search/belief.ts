import type { RunCounts } from '../../../model/bisection.ts'
import { sumOf } from '../../../model/collections.ts'
import { FAILS_MORE, NEVER_FAILS, RATES, STARTS_TO_FAIL, type RatePair } from './rates.ts'

/** Before any run, each of the two cases in which no commit is to blame has at least this chance. */
const NO_CULPRIT = 0.01

/** What is known of one commit. A list of them is oldest first, from the good commit to the bad one. */
export interface Evidence extends RunCounts {
  /** How likely it is to be the culprit before any run, beside the others. */
  weight: number
  /** It cannot be tested. */
  skipped: boolean
}

/** Neighbouring commits that the runs so far cannot tell apart, as none but the last has been run. */
export interface Stretch {
  first: number
  last: number
  /** The chance that the failure starts in it. */
  chance: number
  /** If it does: the chance of each of `RATES`, before the culprit and from the culprit on. */
  ratesBefore: number[]
  ratesAfter: number[]
}

export interface Belief {
  /**
   * The chance that the failure starts at each commit. At 0 it means that the good commit fails as often as the rest.
   * One more follows the bad commit's, and means that nothing fails.
   */
  chances: number[]
  stretches: Stretch[]
}

export const totalOf = (commits: RunCounts[]): RunCounts => ({
  failures: sumOf(commits, ({ failures }) => failures),
  passes: sumOf(commits, ({ passes }) => passes)
})

export const showsFlake = (commits: RunCounts[]): boolean =>
  commits.some(({ failures, passes }) => failures > 0 && passes > 0)

/** For each of `RATES`: the likelihood of the runs, as a share of the highest, and the log of that highest. */
function likelihoodsOf({ failures, passes }: RunCounts): { shares: number[]; logScale: number } {
  const logs = RATES.map(rate => (failures && failures * Math.log(rate)) + (passes && passes * Math.log(1 - rate)))
  const logScale = Math.max(...logs)
  return { shares: logs.map(log => Math.exp(log - logScale)), logScale }
}

interface Explanation extends Pick<Stretch, 'ratesBefore' | 'ratesAfter'> {
  logLikelihood: number
}

/** How well a change of rate between two sets of runs explains them, and what the rates then are. */
function explain(pairs: RatePair[], runsBefore: RunCounts, runsAfter: RunCounts): Explanation {
  const [earlier, later] = [likelihoodsOf(runsBefore), likelihoodsOf(runsAfter)]
  const [ratesBefore, ratesAfter] = [RATES.map(() => 0), RATES.map(() => 0)]
  let total = 0
  for (const { before, after, prior } of pairs) {
    const chance = prior * (earlier.shares[before] ?? 0) * (later.shares[after] ?? 0)
    ratesBefore[before] = (ratesBefore[before] ?? 0) + chance
    ratesAfter[after] = (ratesAfter[after] ?? 0) + chance
    total += chance
  }
  const scaled = (chances: number[]): number[] => chances.map(chance => total && chance / total)
  const logLikelihood = Math.log(total) + earlier.logScale + later.logScale
  return { logLikelihood, ratesBefore: scaled(ratesBefore), ratesAfter: scaled(ratesAfter) }
}

function priorsOf(commits: Evidence[]): number[] {
  const weights = commits.slice(1).map(({ weight }) => weight)
  const noCulprit = Math.max(1, NO_CULPRIT * sumOf(weights, weight => weight))
  return [noCulprit, ...weights, noCulprit]
}

/** Bayes' rule over every culprit and every pair of failure rates. */
export function beliefOf(commits: Evidence[]): Belief {
  const priors = priorsOf(commits)
  const all = totalOf(commits)
  const lastTestable = commits.findLastIndex(({ skipped }) => !skipped)
  // A rise that no run could ever show is not considered, or an old flake would keep the search going for ever.
  const pairsFrom = (first: number): RatePair[] =>
    first === commits.length ? NEVER_FAILS : first === 0 || first > lastTestable ? STARTS_TO_FAIL : FAILS_MORE

  const explained = []
  const before = { failures: 0, passes: 0 }
  for (let first = 0, last = 0; last < priors.length; last++) {
    const { failures, passes } = commits[last] ?? { failures: 0, passes: 0 }
    if (failures + passes === 0 && last > 0 && last !== lastTestable && last < commits.length - 1) continue
    const after = { failures: all.failures - before.failures, passes: all.passes - before.passes }
    explained.push({ first, last, ...explain(pairsFrom(first), before, after) })
    before.failures += failures
    before.passes += passes
    first = last + 1
  }

  const highest = Math.max(...explained.map(({ logLikelihood }) => logLikelihood))
  const weights = explained.flatMap(({ first, last, logLikelihood }) =>
    priors.slice(first, last + 1).map(prior => prior * Math.exp(logLikelihood - highest))
  )
  const total = sumOf(weights, weight => weight)
  const chances = weights.map(weight => weight / total)
  const stretches = explained.map(({ first, last, ratesBefore, ratesAfter }) => {
    const chance = sumOf(chances.slice(first, last + 1), each => each)
    return { first, last, chance, ratesBefore, ratesAfter }
  })
  return { chances, stretches }
}
