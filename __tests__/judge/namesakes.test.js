import { failedStep, triageText, verdicts } from '../support/triage.js'

test('tests with one title in two files are listed and counted apart', async () => {
  const file = name =>
    `FAIL src/${name}.test.js\n  ✓ starts\n  ✕ renders\n\n  ● renders\n\n    expect(received).toBe(expected)\n`
  const summary = 'Test Suites: 2 failed, 2 total\nTests:       2 failed, 2 passed, 4 total'
  const report = await triageText(failedStep([file('cart'), file('till'), summary].join('\n')))
  expect(verdicts(report)).toEqual(['unconfirmed src/cart.test.js › renders', 'unconfirmed src/till.test.js › renders'])
  expect(report.totals).toEqual({ passed: 2, failed: 2, skipped: 0 })
})
