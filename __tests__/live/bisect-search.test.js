// The search of `bisect`, on seeded simulations.
import { SCENES, simulate } from '../../bench/bisect-simulation.mjs'
import { beliefOf } from '../../src/live/bisect/search/belief.ts'
import { forecaster } from '../../src/live/bisect/search/information.ts'
import { decide } from '../../src/live/bisect/search/search.ts'
import { resultOf } from '../../src/live/bisect/test-result.ts'
import { median } from '../../src/model/collections.ts'

const range = (count, from = 0) => Array.from({ length: count }, (_, index) => from + index)
const searches = (count, scene) => range(count).map(seed => simulate(decide, seed * 5, scene))
const isRight = ({ verdict, first, culprit }) => verdict === 'found' && first === culprit
const medianOf = (results, field) => median(results.map(result => result[field]))
const evidence = (count, known = {}) =>
  range(count).map(index => ({ weight: 1, failures: 0, passes: 0, skipped: false, ...known[index] }))

describe('the cost and the answer', () => {
  test('a steady failure is found at every position, in the builds that halving takes and one of the bad commit', () => {
    const results = searches(64, SCENES[0])
    expect(results.filter(result => !isRight(result))).toEqual([])
    expect(medianOf(results, 'builds')).toBe(7)
    expect(Math.max(...results.map(({ builds }) => builds))).toBeLessThanOrEqual(9)
  })

  // The limits are a third of git-bayesect's costs in docs/bisect.md. The benchmark has enough searches for a closer look.
  test.each([
    [SCENES[1], 375],
    [SCENES[2], 852],
    [SCENES[3], 549]
  ])('a flake with the rates %j costs under %d runs', (scene, limit) => {
    const results = searches(5, scene)
    expect(results.filter(result => !isRight(result))).toEqual([])
    expect(medianOf(results, 'cost')).toBeLessThan(limit)
  })

  test('dear builds are saved by more runs, and cheap builds save runs', () => {
    const [cheap, dear] = [0.1, 200].map(buildCost => searches(3, { after: 0.3, buildCost }))
    expect(medianOf(dear, 'builds') * 2).toBeLessThan(medianOf(cheap, 'builds'))
    expect(medianOf(cheap, 'runs')).toBeLessThan(medianOf(dear, 'runs'))
  })

  test.each([1, 2, 5000])('the culprit is found at either end of %d commits', size => {
    for (const culprit of [1, size]) expect(isRight(simulate(decide, 1, { after: 1, size, culprit }))).toBe(true)
  })
})

describe('when no commit is to blame', () => {
  test.each([1, 64, 5000])('no failure in %d commits is not reproduced, after the rounds on the bad one', size => {
    const { verdict, runs, builds } = simulate(decide, 1, { after: 0, size })
    expect(verdict).toBe('not-reproduced')
    expect(runs).toBeGreaterThanOrEqual(100)
    expect(builds).toBeLessThanOrEqual(9)
  })

  test.each([1, 0.3])('a rate of %d on every commit fails on the good one', rate => {
    const verdicts = searches(2, { after: rate, before: rate }).map(({ verdict }) => verdict)
    expect(verdicts).toEqual(Array(2).fill('fails-on-good'))
  })

  test('the good commit is not said to fail before it has', () => {
    const commits = evidence(5001, { 1: { failures: 50 } })
    expect(decide(commits, { confidence: 0.9, rounds: 100 }, { build: 20, pass: 1, failure: 1 }).next).toBe(0)
  })
})

describe('commits that cannot be tested', () => {
  const search = scene => simulate(decide, 1, { after: 1, ...scene })

  test.each([
    ['just before the culprit', [28, 29], 30, { verdict: 'range', first: 28, last: 30 }],
    ['from the culprit on', [30, 31], 30, { verdict: 'range', first: 30, last: 32 }],
    ['elsewhere', [31, 32, 33], 10, { verdict: 'found', first: 10 }],
    ['at the good end', [0], 1, { verdict: 'range', first: 1, last: 1 }],
    ['at the bad end', [63, 64], 64, { verdict: 'range', first: 63, last: 64 }]
  ])('%s', (_, unbuildable, culprit, expected) => {
    expect(search({ unbuildable, culprit })).toMatchObject(expected)
  })

  test('a long row of them is stepped over, not walked', () => {
    const result = search({ unbuildable: range(30, 15), culprit: 55 })
    expect(isRight(result)).toBe(true)
    expect(result.builds).toBeLessThanOrEqual(12)
  })

  test('if none builds, only the ends are tried', () => {
    expect(search({ unbuildable: range(65) })).toMatchObject({ builds: 3, runs: 0 })
  })

  test('an old flake is settled though the bad commit does not build', () => {
    expect(search({ after: 0.3, before: 0.3, size: 8, unbuildable: [8] }).verdict).toBe('fails-on-good')
  })
})

describe('the belief', () => {
  test('commits that no run tells apart share their chance by weight', () => {
    const { chances } = beliefOf(evidence(9, { 2: { passes: 30 }, 3: { weight: 3 }, 5: { failures: 30 } }))
    for (const [index, chance] of [0, 0, 0, 0.6, 0.2, 0.2, 0, 0, 0, 0].entries())
      expect(chances[index]).toBeCloseTo(chance)
  })

  test('one run between two equally likely culprits of a steady failure tells one bit', () => {
    const forecastAt = forecaster(beliefOf(evidence(5, { 1: { passes: 5000 }, 3: { failures: 5000 } })), 1)
    expect([1, 2, 3].map(commit => Math.abs(forecastAt(commit).bits).toFixed(3))).toEqual(['0.000', '1.000', '0.000'])
  })
})

describe('the result of one test', () => {
  const kindOf = (results, session, exitCode = 1) => {
    const sessions = [{ harness: 'pytest', finished: true, unrun: 0, namesPasses: true, unnamedPasses: 0, ...session }]
    const testAttempts = Object.entries(results).map(([name, status]) => {
      const failure = status === 'failed' ? { kind: 'failure' } : undefined
      return { name, key: name, status, failure, session: sessions[0] }
    })
    return resultOf('test_a', { testAttempts, sessions }, exitCode).kind
  }

  test.each([
    ['its own pass, beside a failure', { test_a: 'passed', test_b: 'failed' }, {}, 'passed'],
    ['its name after a file', { 'x.py::test_a': 'failed' }, {}, 'failed'],
    ['one of its parameters', { 'x.py::test_a[1]': 'passed', 'x.py::test_a[2]': 'failed' }, {}, 'failed'],
    ['its full name before a namesake', { test_a: 'passed', 'x.py::test_a': 'failed' }, {}, 'passed'],
    ['only a longer name', { my_test_a: 'failed' }, {}, 'absent'],
    ['a quiet tool that ended', { test_b: 'failed' }, { unnamedPasses: 3 }, 'passed'],
    ['a tool that stopped early', { test_b: 'failed' }, { unnamedPasses: 3, stoppedEarly: true }, 'not-reached'],
    ['a tool that did not end', {}, { finished: false }, 'not-reached'],
    ['a failure that no test explains', { test_b: 'passed' }, {}, 'not-reached'],
    ['an entry that fails without naming its tests', { entry: 'failed' }, { harness: 'ctest' }, 'not-reached'],
    ['a skip', { test_a: 'skipped' }, {}, 'skipped']
  ])('%s', (_, results, session, kind) => expect(kindOf(results, session)).toBe(kind))

  test('an entry that passes may hold it', () => {
    expect(kindOf({ entry: 'passed' }, { harness: 'ctest' }, 0)).toBe('passed')
  })
})
