import { ConditionSearch } from '../../src/live/stress/search-conditions.ts'
import { contested, executionOf, family, isolated, measured, pollutedBy, seeded } from './simulation.js'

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
  test.each([
    ['one test', { thenFails: 0.25 }],
    ['a family whose tests fail independently', { size: 6, thenFails: 0.05 }],
    ['a family that fails in bursts', { size: 6, badRounds: 0.25, thenFails: 0.5 }],
    ['a family that fails all at once', { size: 6, badRounds: 0.25 }]
  ])('%s, alike on both sides, is seldom fixed or worse', (_, shape) => {
    const side = family(shape, seeded(3))
    const results = range(150).map(() => contested(side, side))
    expect(shareOf(results, 'fixed')).toBeLessThan(0.05)
    expect(shareOf(results, 'worse')).toBeLessThan(0.05)
  })

  test.each([
    ['fixed', { thenFails: 0.25 }, { thenFails: 0 }],
    ['fixed', { size: 6, badRounds: 0.25 }, { size: 6, badRounds: 0 }],
    ['worse', { thenFails: 0.02 }, { thenFails: 0.4 }],
    ['worse', { size: 6, badRounds: 0.02 }, { size: 6, badRounds: 0.4 }]
  ])('finds that it is %s, from %j to %j', (verdict, before, after) => {
    const random = seeded(4)
    const results = range(50).map(() => contested(family(before, random), family(after, random)))
    expect(shareOf(results, verdict)).toBeGreaterThan(0.95)
  })

  test('a large family that fails ten times as often is worse, though no member shows it', () => {
    const [before, after] = [0.006, 0.06].map(thenFails => family({ size: 1536, thenFails }, seeded(5)))
    const { verdict, tests, rounds } = contested(before, after)
    const worse = tests.filter(test => test.verdict === 'worse')
    expect([verdict, worse, rounds]).toMatchObject(['worse', [{ test: 'All/Kiln.Fires/*', members: 1536 }], 7])
  })

  test('one member that starts to fail is worse, though its family fails less', () => {
    const random = seeded(6)
    const round = isFailing => () =>
      executionOf(range(40).map(at => [`All/Kiln.Fires/${at}`, isFailing(at) ? 'failed' : 'passed']))
    const { verdict, tests } = contested(
      round(at => at > 0 && random() < 0.1),
      round(at => at === 0)
    )
    expect([verdict, tests.find(test => test.verdict === 'worse')?.test]).toEqual(['worse', 'All/Kiln.Fires/0'])
  })

  test('one command settles on the rate of a large family, as one line', () => {
    const { tests, settled, rounds } = measured(family({ size: 1536, thenFails: 0.006 }, seeded(7)))
    expect([tests, settled, rounds]).toMatchObject([[{ test: 'All/Kiln.Fires/*', members: 1536 }], true, 15])
  })

  test('tests of several families are one unit if they fail alike, and not otherwise', () => {
    const results = [
      ['Kiln.Fires', 'failed', 'port 4001 is taken'],
      ['Door.Shuts', 'failed', 'port 4002 is taken'],
      ['Lid.Fits', 'failed', 'the lid is bent']
    ]
    const { tests } = measured(() => executionOf(results), 2)
    expect(tests.map(({ test }) => test)).toEqual(['Door.Shuts and others that fail alike', 'Lid.Fits'])
  })

  test.each([
    [{ thenFails: 0.3 }, 0.3],
    [{ size: 6, badRounds: 0.2, thenFails: 0.5 }, 0.1],
    [{ size: 6, badRounds: 0.2 }, 0.2]
  ])('the interval at the stop holds the true rate of %j', (shape, rate) => {
    const side = family(shape, seeded(8))
    const misses = range(100)
      .map(() => measured(side).tests[0])
      .filter(({ low, high }) => low > rate || high < rate)
    expect(misses.length).toBeLessThan(5)
  })

  test.each([
    ['passes after', ['failed'], ['passed'], { verdict: 'fixed', rounds: 6 }],
    [
      'fails many times in each round before',
      Array(9).fill('failed'),
      Array(9).fill('passed'),
      { verdict: 'fixed', rounds: 6 }
    ],
    ['runs far less often after', ['failed', ...Array(99).fill('passed')], ['passed'], { verdict: 'inconclusive' }],
    ['is skipped after', ['failed'], ['skipped'], { verdict: 'inconclusive', rounds: 6 }],
    ['no longer runs', ['failed'], [], { verdict: 'inconclusive', rounds: 6 }],
    ['fails on both sides', ['failed'], ['failed'], { verdict: 'inconclusive', rounds: 8 }],
    ['fails only after', ['passed'], ['failed'], { verdict: 'worse', rounds: 7 }]
  ])('a test that %s', (_, before, after, expected) => {
    const sideOf = statuses => () => executionOf(statuses.map(status => ['Kiln.A', status]))
    expect(contested(sideOf(before), sideOf(after), 50)).toMatchObject(expected)
  })
})

describe('the search of --provoke', () => {
  /** The trials after a search in which `roundUnder` says whether a round fails, and how many seconds it takes. */
  function searched(roundUnder, given = {}) {
    const search = new ConditionSearch(given, () => true)
    for (let round = 1; round <= 400 && !search.isSettled; round++) {
      const trial = search.next()
      const seed = trial.conditions.shuffle === 'random' ? round : trial.conditions.shuffle
      const [failed, seconds = 1] = roundUnder(trial.conditions, seed)
      search.record(trial, failed, seconds, seed)
    }
    return search.ranked()
  }

  test('spends most rounds on what works', () => {
    const random = seeded(9)
    const trials = searched(({ oneCore }) => [random() < (oneCore ? 0.4 : 0.01)])
    const roundsOf = some => some.reduce((sum, { rounds }) => sum + rounds, 0)
    expect(trials[0].conditions.oneCore).toBe(true)
    expect(roundsOf(trials.filter(({ conditions }) => conditions.oneCore))).toBeGreaterThan(roundsOf(trials) / 2)
  })

  test('keeps the order that failed', () => {
    const [best] = searched((_, seed) => [seed % 10 === 0])
    expect([best.conditions.shuffle % 10, best.failingRounds]).toEqual([0, best.rounds])
  })

  test('adds no condition that does not help', () => {
    const [best] = searched(({ shards, shuffle }) => [shards !== undefined, shuffle ? 0.9 : 1])
    expect(best.conditions).toEqual({ shards: 4 })
  })

  test('counts failures by the minute, and not by the round', () => {
    const random = seeded(10)
    const [best] = searched(({ load }) => (load ? [true, 20] : [random() < 0.5, 1]))
    expect(best.conditions.load).toBeUndefined()
  })

  test('holds the given conditions in every round', () => {
    const shards = searched(() => [false], { shards: 2 }).map(({ conditions }) => conditions.shards)
    expect(new Set(shards)).toEqual(new Set([2]))
  })
})
