// gotestsum's format pkgname-and-test-fails prints each failure as it happens, and again in the summary.
import { failuresOf, jobLog, stepOf } from './scenes.js'

const live = (test, message) => `=== RUN   ${test}\n    a_test.go:5: ${message}\n--- FAIL: ${test} (0.00s)\n`
const listed = (path, test, message) => `=== FAIL: ${path} ${test} (0.00s)\n    a_test.go:5: ${message}\n\n`
const TWO_PACKAGES = `${live('TestSums', 'got 1')}✖  cart (3ms)\n${live('TestSums', 'got 2')}✖  label (3ms)\n\n=== Failed\n`
const DONE = 'DONE 2 tests, 2 failures in 0.141s'

const failuresIn = async output => failuresOf(await stepOf(jobLog(output, 1)))
const namesIn = async output => (await failuresIn(output)).map(({ name }) => name)

test.each([
  ['label', 'label.TestSums'],
  ['.', 'TestSums']
])('a test name that fails in the packages cart and %s is two failures', async (path, name) => {
  const summary = listed('cart', 'TestSums', 'got 1') + listed(path, 'TestSums', 'got 2') + DONE
  const messages = (await failuresIn(TWO_PACKAGES + summary)).map(({ name, failure }) => [name, failure.message])
  expect(messages).toHaveLength(2)
  expect(Object.fromEntries(messages)).toEqual({
    'cart.TestSums': expect.stringContaining('got 1'),
    [name]: expect.stringContaining('got 2')
  })
})

test.each([
  ['is cut off', ''],
  ['lists fewer failures than it counts', DONE]
])('a failure with no package stays if the summary %s', async (_, end) => {
  expect(await namesIn(TWO_PACKAGES + listed('cart', 'TestSums', 'got 1') + end)).toEqual(['TestSums', 'cart.TestSums'])
})

test('a failure that the summary does not list stays', async () => {
  const summary = `=== Failed\n${listed('cart', 'TestSums', 'got 1')}DONE 1 test, 1 failure in 0.141s`
  expect(await namesIn(live('TestTax', 'no rate') + live('TestSums', 'got 1') + summary)).toEqual([
    'TestTax',
    'cart.TestSums'
  ])
})
