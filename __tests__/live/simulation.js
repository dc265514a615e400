// Simulated suites for the search of `isolate` and the stopping rule of `stress`.
import { diagnose } from '../../src/live/isolate/search.ts'
import { Contest } from '../../src/live/stress/contest.ts'
import { RateMeter } from '../../src/live/stress/rates.ts'
import { isRateSettled } from '../../src/live/stress/sequential.ts'
import { newSession } from '../../src/read/console/session.ts'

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

/** An execution with these results, each as a test's name, its status, and the message if it failed. */
export function executionOf(results) {
  const session = { ...newSession('gtest', { origin: 'log', source: '' }), finished: true }
  const testAttempts = results.map(([name, status, message = 'cracked']) => {
    const failure = status === 'failed' ? { kind: 'failure', message, excerpt: '' } : undefined
    return { key: name, name, status, failure, session, counted: true }
  })
  return { lane: '', testAttempts, sessions: [session], causes: [], incomplete: false }
}

/**
 * Makes the rounds of a family. A round is bad with the chance `badRounds`, and only then does each test fail, with the
 * chance `thenFails`. So the failures are independent if `badRounds` is 1, and else come in bursts.
 */
export function family({ size = 1, badRounds = 1, thenFails = 1 }, random) {
  const names = Array.from({ length: size }, (_, index) => `All/Kiln.Fires/${index}`)
  return () => {
    const isBad = random() < badRounds
    return executionOf(names.map(name => [name, isBad && random() < thenFails ? 'failed' : 'passed']))
  }
}

/** One contest of two sides, each of which makes a round when it is called. It is looked at after every round. */
export function contested(before, after, most = 100) {
  const contest = new Contest()
  for (let rounds = 1; ; rounds++) {
    contest.addRound(before(), after())
    const { comparison, isSettled } = contest.result([])
    if (isSettled || rounds === most) return { ...comparison, rounds }
  }
}

/** The rates of one side, when they are settled or the rounds have run out. */
export function measured(side, most = 100) {
  const meter = new RateMeter()
  for (;;) {
    meter.addRound(side())
    const tests = meter.rates()
    const settled = tests.length > 0 && tests.every(isRateSettled)
    if (settled || meter.rounds === most) return { tests, settled, rounds: meter.rounds }
  }
}
