import { sumOf } from '../../model/collections.ts'
/**
 * Tests that stay valid when they are looked at after every round. Each rests on Ville's inequality: where there is
 * no difference, a likelihood ratio passes 1 / LEVEL, at any time at all, with a chance of at most LEVEL.
 */

/** One side of a two-sided 5%, as in `compare`. */
const LEVEL = 0.025
/** How far from no difference towards "only the second side fails" each alternative lies. */
const ALTERNATIVES = [0.3, 0.6, 0.9, 1]
/** After this many failing rounds, a side that keeps pace with the other will not turn out to be worse. */
const ENOUGH_FAILURES = 8

/** In how many rounds a test failed on one side only, or on both. */
export interface RoundCounts {
  onlyBefore: number
  onlyAfter: number
  both: number
}

/**
 * The chance that all its failures would fall before, if both sides failed alike. `shareBefore` is the share of its
 * executions that were before, which is above a half if that side runs it more often.
 */
export const chanceOfLuck = ({ onlyBefore }: RoundCounts, shareBefore: number): number =>
  Math.max(0.5, shareBefore) ** onlyBefore

export const isFixed = (counts: RoundCounts, shareBefore: number): boolean =>
  counts.onlyAfter + counts.both === 0 && chanceOfLuck(counts, shareBefore) < LEVEL

/** Any of the `tests` that have failed could look worse by chance, so each needs that much more evidence. */
export function isWorse({ onlyBefore, onlyAfter }: RoundCounts, shareBefore: number, tests: number): boolean {
  const even = Math.max(0.5, 1 - shareBefore)
  const ratioOf = (step: number): number => {
    const share = even + step * (1 - even)
    return Math.exp(onlyAfter * Math.log(share / even) + (onlyBefore && onlyBefore * Math.log(1 - step)))
  }
  return sumOf(ALTERNATIVES, ratioOf) / ALTERNATIVES.length >= tests / LEVEL
}

/** It cannot be fixed any more, and shows no sign of being worse. Stopping for this never makes a verdict. */
export const stillFails = ({ onlyBefore, onlyAfter, both }: RoundCounts): boolean =>
  onlyAfter + both > 0 && onlyBefore + both >= ENOUGH_FAILURES && onlyAfter + both <= 1.25 * (onlyBefore + both)

/** Robbins' 95% confidence sequence: an interval that holds the true rate in every round at once. */
export function rateInterval(failures: number, executions: number): { low: number; high: number } {
  const passes = executions - failures
  // The log of the likelihood, averaged over all rates.
  let average = -Math.log(executions + 1)
  for (let taken = 1; taken <= Math.min(failures, passes); taken++)
    average -= Math.log((executions - taken + 1) / taken)
  const isRuledOut = (rate: number): boolean =>
    (failures && failures * Math.log(rate)) + (passes && passes * Math.log(1 - rate)) < average + Math.log(2 * LEVEL)
  const edgeTowards = (end: number): number => {
    let [inside, outside] = [failures / executions, end]
    for (let step = 0; step < 40; step++) {
      const middle = (inside + outside) / 2
      if (isRuledOut(middle)) outside = middle
      else inside = middle
    }
    return outside
  }
  return executions === 0 ? { low: 0, high: 1 } : { low: edgeTowards(0), high: edgeTowards(1) }
}

/** Whether a rate is known well enough to act on: within a factor of 3, and within 30 points. */
export const isRateSettled = ({ low, high }: { low: number; high: number }): boolean =>
  high <= 3 * low && high - low <= 0.3
