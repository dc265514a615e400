import { sumOf } from '../../model/collections.ts'
import type { Counts } from '../../judge/compare/statistics.ts'
import type { TestRate } from '../../model/stress.ts'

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
/** It takes this many failing rounds to tell how much rounds differ. */
const ROUNDS_TO_SEE_BURSTS = 15

/** The rounds of a test or a family. A round counts once, however many failures it has: they may have one cause. */
export interface RoundCounts {
  failingBefore: number
  failingAfter: number
  /** The rounds in which it failed more often after than before. */
  worse: number
  better: number
}

/**
 * `before` and `after` hold the failures of each round. `shareBefore` is the share of the executions that were before,
 * which is above a half if that side runs it more often.
 */
export function roundCounts(before: number[], after: number[], shareBefore: number): RoundCounts {
  const scale = shareBefore > 0 ? Math.max(1, (1 - shareBefore) / shareBefore) : 1
  const leads = before.map((failures, round) => (after[round] ?? 0) - failures * scale)
  return {
    failingBefore: before.filter(Boolean).length,
    failingAfter: after.filter(Boolean).length,
    worse: leads.filter(lead => lead > 0).length,
    better: leads.filter(lead => lead < 0).length
  }
}

/** It has not failed after, and all its failing rounds would hardly fall before if both sides failed alike. */
export const isFixed = ({ failingBefore, failingAfter }: RoundCounts, shareBefore: number): boolean =>
  failingAfter === 0 && Math.max(0.5, shareBefore) ** failingBefore < LEVEL

/** Anything that has failed could look worse by chance, so each gets only its `portion` of the level. */
export function isWorse({ worse, better }: RoundCounts, shareBefore: number, portion: number): boolean {
  const even = Math.max(0.5, 1 - shareBefore)
  const ratioOf = (step: number): number => {
    const share = even + step * (1 - even)
    return Math.exp(worse * Math.log(share / even) + (better && better * Math.log(1 - step)))
  }
  return sumOf(ALTERNATIVES, ratioOf) / ALTERNATIVES.length >= 1 / (portion * LEVEL)
}

/** It cannot be fixed any more, and shows no sign of being worse. Stopping for this never makes a verdict. */
export const stillFails = ({ failingBefore, failingAfter, worse, better }: RoundCounts): boolean =>
  failingAfter > 0 && failingBefore >= ENOUGH_FAILURES && worse - better <= 0.25 * failingBefore

/**
 * Kish's design effect: how many executions are worth one independent trial. It is how much more the failures vary
 * from round to round than independent ones would, and at most the size of a round.
 */
export function designEffect(failuresByRound: number[], executions: number): number {
  const rounds = failuresByRound.length
  const failures = sumOf(failuresByRound, Number)
  if (failures === 0) return 1
  const mean = failures / rounds
  const variance = sumOf(failuresByRound, count => (count - mean) ** 2) / (rounds - 1)
  const ratio = variance / (mean * (1 - failures / executions))
  return Math.max(1, Math.min(executions / rounds, Number.isNaN(ratio) ? Infinity : ratio))
}

/** The same rate, in as many independent trials as the executions are worth. */
export function independentCounts({ failures, executions }: Counts, effect: number): Counts {
  if (failures === 0) return { failures, executions: Math.round(executions / effect) }
  const fewer = Math.max(1, Math.round(failures / effect))
  return { failures: fewer, executions: Math.round((executions * fewer) / failures) }
}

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
export const isRateSettled = ({
  low,
  high,
  failingRounds
}: Pick<TestRate, 'low' | 'high' | 'failingRounds'>): boolean =>
  failingRounds >= ROUNDS_TO_SEE_BURSTS && high <= 3 * low && high - low <= 0.3
