import { unnamedResultsOf } from '../../src/judge/facts/totals.ts'
import { failedStep, triageText } from '../support/triage.js'

test('a quiet run has its skipped tests in the totals', async () => {
  const { totals } = await triageText('..s.s  [100%]\n3 passed, 2 skipped in 0.10s\n')
  expect(totals).toEqual({ passed: 3, failed: 0, skipped: 2 })
})

test("a quiet log's counts are not added to a report that names the same tests", () => {
  const log = { origin: 'log', unnamedPasses: 3, unnamedSkips: 2 }
  expect(unnamedResultsOf([log, { origin: 'report', unnamedPasses: 0 }])).toEqual({ passed: 0, skipped: 0 })
})

test("namesakes in two of cargo's test programs are counted apart", async () => {
  const program = (name, word, counts) =>
    `     Running tests/${name}.rs (target/debug/deps/${name}-0123456789abcdef)\nrunning 1 test\ntest parses ... ${word}\ntest result: ${word}. ${counts}\n`
  const log = program('cart', 'FAILED', '0 passed; 1 failed') + program('till', 'ok', '1 passed; 0 failed')
  expect((await triageText(failedStep(log))).totals).toEqual({ passed: 1, failed: 1, skipped: 0 })
})
