import { unique } from '../../../model/collections.ts'
import { showsFlake, type Belief, type Evidence } from './belief.ts'
import { forecaster } from './information.ts'

/** A build pays off only over several runs, so each commit is valued at its best number of them. */
const BATCHES = [1, 3, 9, 27, 81, 243]
/** The commits that are valued lie where the belief is cut into this many equal parts. */
const PARTS = 12
/** With a flake, doubt that is left behind often costs a second build, so runs that need none count double. */
const FLAKY_STAY_FACTOR = 2

/** What each thing takes, in any one unit. A run that hangs takes far longer than one that passes. */
export interface Costs {
  build: number
  pass: number
  failure: number
}

/** The testable commits on both sides of each cut of the belief, and at both ends. */
function candidatesOf(commits: Evidence[], { chances }: Belief): number[] {
  const cuts = [0, commits.length]
  const thresholds = [0.002, ...Array.from({ length: PARTS - 1 }, (_, part) => (part + 1) / PARTS), 0.998]
  let sum = 0
  chances.forEach((chance, index) => {
    if (thresholds.some(threshold => sum < threshold && threshold <= sum + chance)) cuts.push(index)
    sum += chance
  })
  const around = (cut: number): number[] => {
    let [older, newer] = [cut - 1, cut]
    while (commits[older]?.skipped) older--
    while (commits[newer]?.skipped) newer++
    return [older, newer].filter(index => commits[index])
  }
  return unique(cuts.flatMap(around))
}

/** Commits that do not build come in rows, so one near a skipped commit may well be skipped too. */
function chanceToBuild(commits: Evidence[], index: number): number {
  const chanceBy = (step: number): number => {
    for (let at = index, commit; (commit = commits[at]); at += step) {
      if (commit.skipped) return 1 - 2 / (2 + Math.abs(at - index))
      if (commit.failures + commit.passes > 0) break
    }
    return 1
  }
  return chanceBy(-1) * chanceBy(1)
}

/** The commit whose runs would tell the most for their cost. `built` needs no build. */
export function nextCommit(commits: Evidence[], belief: Belief, costs: Costs, built: number | undefined): number {
  const isBuilt = built !== undefined && !commits[built]?.skipped
  const candidates = unique([...(isBuilt ? [built] : []), ...candidatesOf(commits, belief)])
  const buildChances = candidates.map(index => chanceToBuild(commits, index))
  const stayFactor = showsFlake(commits) ? FLAKY_STAY_FACTOR : 1
  let best = { index: candidates[0] ?? 0, worth: -Infinity }
  let bestToBuild = -Infinity
  for (const runs of BATCHES) {
    const forecastAt = forecaster(belief, runs)
    const earlierBest = bestToBuild
    candidates.forEach((index, at) => {
      const { bits, failures } = forecastAt(index)
      const build = index === built ? 0 : costs.build / (buildChances[at] ?? 1)
      const worth =
        ((index === built ? stayFactor : 1) * bits) /
        (build + failures * costs.failure + (runs - failures) * costs.pass)
      if (worth > best.worth) best = { index, worth }
      if (index !== built) bestToBuild = Math.max(bestToBuild, worth)
    })
    if (bestToBuild === earlierBest && runs >= 9) break
  }
  return best.index
}
