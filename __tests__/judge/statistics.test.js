import fc from 'fast-check'
import { cleanExecutionsNeeded, fisher, wilson } from '../../src/judge/compare/statistics.ts'

const counts = (failures, executions) => ({ failures, executions })

function choose(n, k) {
  let ways = 1n
  for (let i = 0; i < k; i++) ways = (ways * BigInt(n - i)) / BigInt(i + 1)
  return ways
}

test('Wilson gives 2.6 to 15.7% for 4 of 61', () => {
  expect(wilson(4, 61)).toEqual({ low: expect.closeTo(0.026, 3), high: expect.closeTo(0.157, 3) })
})

test("Fisher's test agrees with exact integer arithmetic", () => {
  const side = fc.tuple(fc.nat(40), fc.nat(200)).map(([failures, passes]) => counts(failures, failures + passes))
  fc.assert(
    fc.property(side, side, (high, low) => {
      const failures = high.failures + low.failures
      let ways = 0n
      for (let own = high.failures; own <= failures; own++)
        ways += choose(high.executions, own) * choose(low.executions, failures - own)
      const exact = Number(ways) / Number(choose(high.executions + low.executions, failures))
      expect(fisher(high, low) / exact).toBeCloseTo(1, 8)
    })
  )
})

test.each([counts(20, 11_719), counts(1, 1), counts(1, 1_000_000), counts(5000, 5000)])(
  'the clean executions needed after %j are the fewest that settle it',
  before => {
    const needed = cleanExecutionsNeeded(before, 0.025)
    expect(fisher(before, counts(0, needed))).toBeLessThan(0.025)
    expect(fisher(before, counts(0, needed - 1))).toBeGreaterThanOrEqual(0.025)
  }
)
