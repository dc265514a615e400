// Seeded searches on simulated histories, for the benchmark of `bisect` and for its tests.
import { range } from './parts.mjs'

export const SIZE = 64
/** In runs. */
export const BUILD_COST = 20
/** The failure rates from the culprit on, and before it. */
export const SCENES = [
  { after: 1, before: 0 },
  { after: 0.3, before: 0 },
  { after: 0.1, before: 0 },
  { after: 0.5, before: 0.1 }
]

/** A seeded source of numbers from 0 to 1: a counter through the finaliser of MurmurHash3. */
function randomFrom(seed) {
  const mix = value => {
    value = Math.imul(value ^ (value >>> 16), 0x85ebca6b)
    value = Math.imul(value ^ (value >>> 13), 0xc2b2ae35)
    return (value ^ (value >>> 16)) >>> 0
  }
  let counter = mix(seed)
  return () => mix((counter = (counter + 0x9e3779b9) | 0)) / 2 ** 32
}

/**
 * One search, in which commit 0 is the good one and `size` commits follow. They fail at the rate `before`, and from
 * the culprit on at the rate `after`. The cost is in runs.
 */
export function simulate(decide, seed, scene) {
  const { size = SIZE, after, before = 0, buildCost = BUILD_COST, confidence = 0.99, unbuildable = [] } = scene
  const { culprit = 1 + (seed % size) } = scene
  const random = randomFrom(seed)
  const commits = range(size + 1).map(() => ({ weight: 1, failures: 0, passes: 0, skipped: false }))
  const costs = { build: buildCost, pass: 1, failure: 1 }
  let [built, builds, runs] = [undefined, 0, 0]
  for (;;) {
    const { next, conclusion } = decide(commits, { confidence, rounds: 100 }, costs, built)
    if (next === undefined) return { ...conclusion, culprit, builds, runs, cost: builds * buildCost + runs }
    if (next !== built) builds++
    built = next
    commits[next].skipped = unbuildable.includes(next)
    if (commits[next].skipped) continue
    commits[next][random() < (next >= culprit ? after : before) ? 'failures' : 'passes']++
    runs++
  }
}
