import { Contest } from '../../src/live/stress/contest.ts'
import { isRateSettled, rateInterval } from '../../src/live/stress/sequential.ts'
import { newSession } from '../../src/read/console/session.ts'
import { contested, isolated, pollutedBy, seeded } from './simulation.js'

const range = count => Array.from({ length: count }, (_, index) => index)
const shareOf = (results, verdict) => results.filter(result => result.verdict === verdict).length / results.length

describe('isolate, on 255 earlier tests', () => {
  test('finds any one polluter within 14 launches, and the nearest in 9', async () => {
    const results = await Promise.all(range(255).map(polluter => isolated(255, pollutedBy(polluter))))
    expect(results.map(({ polluters }) => polluters)).toEqual(range(255).map(polluter => [polluter]))
    expect([Math.max(...results.map(({ launches }) => launches)), results[254].launches]).toEqual([14, 9])
  })

  test('finds a pair within 25 launches', async () => {
    const random = seeded(1)
    for (let trial = 0; trial < 200; trial++) {
      const later = 1 + Math.floor(random() * 254)
      const pair = [Math.floor(random() * later), later]
      const { polluters, launches } = await isolated(255, pollutedBy(...pair))
      expect([polluters, launches <= 25]).toEqual([pair, true])
    }
  })

  test('needs 8 launches with the right suspect, and no more than 14 with wrong ones', async () => {
    expect(await isolated(255, pollutedBy(9), [9])).toMatchObject({ polluters: [9], launches: 8 })
    expect(await isolated(255, pollutedBy(9), [30, 40, 999])).toMatchObject({ polluters: [9], launches: 14 })
  })

  test('names one far test in place of a near pair that does the same', async () => {
    const fails = ran => pollutedBy(250, 252)(ran) || pollutedBy(3)(ran)
    expect((await isolated(255, fails)).polluters).toEqual([3])
  })

  test('is not misled by a test that cleans up after an earlier polluter', async () => {
    const fails = ran => ran.has('200') || (ran.has('10') && !ran.has('100'))
    expect((await isolated(255, fails)).polluters).toEqual([200])
  })

  test.each([2, 3, 4, 5, 1000])('calls a test that fails every %i launches flaky', async period => {
    let launch = 1
    expect(await isolated(255, () => ++launch % period === 1)).toMatchObject({ verdict: 'flaky', polluters: [] })
  })

  test.each([
    [0.2, 0.05],
    [0.5, 0.065]
  ])('seldom blames the order for a test that fails at random, at a rate of %d', async (rate, most) => {
    const random = seeded(2)
    const results = await Promise.all(range(2000).map(() => isolated(255, () => random() < rate)))
    expect(shareOf(results, 'order-dependent')).toBeLessThan(most)
  })
})

describe('stress, looked at after every round', () => {
  test.each([0.02, 0.1, 0.25, 0.5])('equal rates of %d give fixed, or worse, in under 5%% of trials', rate => {
    const random = seeded(3)
    const results = range(1500).map(() => contested(rate, rate, 500, random))
    expect(shareOf(results, 'fixed')).toBeLessThan(0.05)
    expect(shareOf(results, 'worse')).toBeLessThan(0.05)
  })

  test('a real fix and a real worsening are found', () => {
    const random = seeded(4)
    expect(
      shareOf(
        range(500).map(() => contested(0.25, 0, 100, random)),
        'fixed'
      )
    ).toBe(1)
    expect(
      shareOf(
        range(500).map(() => contested(0.02, 0.4, 100, random)),
        'worse'
      )
    ).toBeGreaterThan(0.99)
  })

  test('the interval at the stop holds the true rate', () => {
    const random = seeded(5)
    const misses = range(60).filter(() => {
      let [failures, rounds] = [0, 0]
      while (failures === 0 || !isRateSettled(rateInterval(failures, rounds))) {
        failures += Number(random() < 0.3)
        rounds++
      }
      const { low, high } = rateInterval(failures, rounds)
      return low > 0.3 || high < 0.3
    })
    expect(misses.length).toBeLessThan(3)
  })

  /** An execution in which one test has these results. */
  function executionOf(...statuses) {
    const session = { ...newSession('gtest', { origin: 'log', source: '' }), finished: true }
    const testAttempts = statuses.map(status => {
      const failure = status === 'failed' ? { kind: 'failure', message: 'cracked', excerpt: '' } : undefined
      return { key: 'Kiln.A', name: 'Kiln.A', status, failure, session, counted: true }
    })
    return { lane: '', testAttempts, sessions: [session], causes: [], incomplete: false }
  }

  function play(before, after, most = 200) {
    const contest = new Contest()
    for (let round = 1; ; round++) {
      contest.addRound(executionOf(...before()), executionOf(...after()))
      const { comparison, isSettled } = contest.result([])
      if (isSettled || round === most) return { verdict: comparison.verdict, round }
    }
  }

  test('whole contests with equal rates give fixed in under 5% of trials', () => {
    const random = seeded(6)
    const side = () => [random() < 0.25 ? 'failed' : 'passed']
    expect(
      shareOf(
        range(100).map(() => play(side, side)),
        'fixed'
      )
    ).toBeLessThan(0.05)
  })

  test.each([
    ['passes after', ['failed'], ['passed'], { verdict: 'fixed', round: 6 }],
    [
      'fails many times in each round before',
      Array(9).fill('failed'),
      Array(9).fill('passed'),
      { verdict: 'fixed', round: 6 }
    ],
    ['runs far less often after', ['failed', ...Array(99).fill('passed')], ['passed'], { verdict: 'inconclusive' }],
    ['is skipped after', ['failed'], ['skipped'], { verdict: 'inconclusive', round: 6 }],
    ['no longer runs', ['failed'], [], { verdict: 'inconclusive', round: 6 }],
    ['fails on both sides', ['failed'], ['failed'], { verdict: 'inconclusive', round: 8 }],
    ['fails only after', ['passed'], ['failed'], { verdict: 'worse', round: 7 }]
  ])('a test that %s', (_, before, after, expected) => {
    expect(
      play(
        () => before,
        () => after,
        50
      )
    ).toMatchObject(expected)
  })
})
