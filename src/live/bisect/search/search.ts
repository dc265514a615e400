import type { BisectVerdict } from '../../../model/bisection.ts'
import { beliefOf, showsFlake, totalOf, type Evidence } from './belief.ts'
import { nextCommit, type Costs } from './next-commit.ts'

/** Runs that fit no single change of rate might never settle. */
const MOST_RUNS = 20_000
/**
 * The confidence is an average over all failure rates, and some rates mislead more often. So for a flake, runs that need
 * no build go on until the doubt is down to this share of what the goal allows.
 */
const FLAKY_DOUBT_SHARE = 0.2

export interface Goal {
  /** The chance at which an answer is taken, such as 0.99. */
  confidence: number
  /** How many passes of the bad commit end a search that has seen no failure. */
  rounds: number
}

/** An answer. `first` and `last` are positions of commits, and `last` is below `first` if none is to blame. */
export interface Conclusion {
  verdict: BisectVerdict
  first: number
  last: number
  confidence: number
}

export interface Decision {
  /** The commit to run once more. Absent when the search is over. */
  next?: number
  /** The answer, or the range so far. */
  conclusion: Conclusion
  /** As in a `Belief`. */
  chances: number[]
}

interface Span {
  first: number
  last: number
  confidence: number
}

/** A skipped commit cannot be told from the next one, so they count together. */
function likeliestGroup(commits: Evidence[], chances: number[]): Span {
  let [best, first, confidence] = [{ first: 0, last: 0, confidence: 0 }, 0, 0]
  chances.forEach((chance, last) => {
    confidence += chance
    if (commits[last]?.skipped) return
    if (confidence > best.confidence) best = { first, last, confidence }
    ;[first, confidence] = [last + 1, 0]
  })
  return best
}

/** Drops the unlikelier end of the commits for as long as the rest hold nearly all of the commits' chance. */
function rangeSoFar(chances: number[], wanted: number): Conclusion {
  const chanceAt = (index: number): number => chances[index] ?? 0
  let [first, last] = [1, chances.length - 2]
  let confidence = 1 - chanceAt(0) - chanceAt(last + 1)
  const least = confidence * wanted
  while (first < last && confidence - Math.min(chanceAt(first), chanceAt(last)) >= least)
    confidence -= chanceAt(chanceAt(first) < chanceAt(last) ? first++ : last--)
  return { verdict: 'range', first, last, confidence: Math.max(0, confidence) }
}

/** Says which commit to run next, or that the search is over. `built` is the commit that needs no build. */
export function decide(commits: Evidence[], goal: Goal, costs: Costs, built?: number): Decision {
  const belief = beliefOf(commits)
  const { chances } = belief
  const { failures, passes } = totalOf(commits)
  const bad = commits.length - 1
  const { first, last, confidence } = likeliestGroup(commits, chances)
  const goOn = (next: number | undefined): Decision => ({
    next,
    conclusion: rangeSoFar(chances, goal.confidence),
    chances
  })
  const blameNone = (verdict: BisectVerdict): Decision => ({
    conclusion: { verdict, first: 1, last: 0, confidence },
    chances
  })

  // If neither end can be tested, the fault is in the commands, and the commits between need not be tried.
  if (failures + passes === 0 && commits.some(({ skipped }) => skipped))
    return goOn([bad, 0].find(end => !commits[end]?.skipped))
  if (failures === 0 && (commits[bad]?.passes ?? 0) >= goal.rounds) return blameNone('not-reproduced')
  if (first > bad && confidence > 0.5) return goOn(bad)
  if (1 - confidence > (1 - goal.confidence) * (showsFlake(commits) ? FLAKY_DOUBT_SHARE : 1)) {
    const next = failures + passes < MOST_RUNS ? nextCommit(commits, belief, costs, built) : undefined
    if (confidence < goal.confidence || (next !== undefined && next === built)) return goOn(next)
  }
  if (last === 0) return commits[0]?.failures ? blameNone('fails-on-good') : goOn(0)
  // A steady failure may be a break that was mended later. Only the bad commit shows whether it is the one sought.
  const newest = commits[bad]
  if (newest?.failures === 0 && !newest.skipped && !showsFlake(commits))
    return newest.passes >= goal.rounds ? blameNone('not-reproduced') : goOn(bad)
  const verdict = first === last ? 'found' : 'range'
  return { conclusion: { verdict, first: Math.max(1, first), last: Math.min(bad, last), confidence }, chances }
}
