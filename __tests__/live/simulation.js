// Simulated suites for the search of `isolate` and the stopping rule of `stress`.
import { diagnose } from '../../src/live/isolate/search.ts'
import { isFixed, isWorse, stillFails } from '../../src/live/stress/sequential.ts'

/** mulberry32. */
export function seeded(seed) {
  return () => {
    let bits = (seed = (seed + 0x6d2b79f5) | 0)
    bits = Math.imul(bits ^ (bits >>> 15), bits | 1)
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61)
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32
  }
}

/** Searches `count` earlier tests, named by number. `fails` is given the set that ran. The first run is counted. */
export async function isolated(count, fails, suspects = []) {
  const earlier = Array.from({ length: count }, (_, index) => String(index))
  let launches = 1
  const after = async tests => (launches++, fails(new Set(tests)))
  const { verdict, polluters } = await diagnose(earlier, suspects.map(String), { after, whole: () => after(earlier) })
  return { verdict, polluters: polluters.map(Number), launches }
}

export const pollutedBy =
  (...polluters) =>
  ran =>
    polluters.every(polluter => ran.has(String(polluter)))

/** One contest of a test with these failure rates, looked at after every round. */
export function contested(before, after, rounds, random) {
  const counts = { onlyBefore: 0, onlyAfter: 0, both: 0 }
  for (let round = 1; round <= rounds; round++) {
    const [earlier, later] = [random() < before, random() < after]
    if (!earlier && !later) continue
    counts[earlier && later ? 'both' : earlier ? 'onlyBefore' : 'onlyAfter']++
    const verdict = isFixed(counts, 0.5) ? 'fixed' : isWorse(counts, 0.5, 1) ? 'worse' : undefined
    if (verdict || stillFails(counts)) return { verdict: verdict ?? 'inconclusive', rounds: round }
  }
  return { verdict: 'inconclusive', rounds }
}
