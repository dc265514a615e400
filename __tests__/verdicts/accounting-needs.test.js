import { mayFail, unlistedFailures } from '../../src/verdicts/accounting/needs.ts'

const evidenceOf = (needs, redJobs, greenJobs = []) => ({
  run: { status: 'in_progress', conclusion: null },
  needs,
  redJobs,
  executions: [...redJobs, ...greenJobs].map(job => ({ job }))
})

test.each([
  [['Unit tests (a)', 'Unit tests (b)'], ['test', 'gpu'], ['gpu']],
  [['Checks (a)', 'Checks (b)'], ['test', 'gpu'], ['gpu']],
  [['Linux / a', 'Linux / b'], ['ci', 'gpu'], ['gpu']],
  [['Test on Debian', 'Test on Alpine'], ['test', 'gpu'], ['gpu']],
  [['Test the GPU'], ['test', 'test-gpu'], ['test']],
  [['Test (linux)', 'Test (alpine)'], ['test-linux', 'test-alpine'], []],
  [['Test (linux)', 'Test (alpine)'], ['linux', 'alpine'], []],
  [['Tests', 'Test the GPU'], ['test', 'gpu'], []],
  [['Unit', 'Integration'], ['a', 'b'], []]
])('with the red jobs %j, the failed ids %j leave %j with no job', (redJobs, ids, unlisted) => {
  const needs = Object.fromEntries(ids.map(id => [id, 'failure']))
  expect(unlistedFailures(evidenceOf(needs, redJobs))).toEqual(unlisted)
})

test('a job that may fail does not stand for a failed id that has no job', () => {
  expect(unlistedFailures(evidenceOf({ exp: 'success', gpu: 'failure' }, ['Experimental']))).toEqual(['gpu'])
})

test('a red job stands for a failed id although its name is like that of an id that succeeded', () => {
  expect(unlistedFailures(evidenceOf({ test: 'success', e2e: 'failure' }, ['test (e2e)'], ['test']))).toEqual([])
  expect(unlistedFailures(evidenceOf({ build: 'success', ci: 'failure' }, ['Build docs'], ['Compile']))).toEqual([])
})

test.each([
  [{ test: 'success' }, ['Unit tests (b)'], ['Unit tests (a)'], true],
  [{ exp: 'success', unit: 'failure' }, ['exp', 'unit'], [], true],
  [{ test: 'success' }, ['Lint'], ['Unit tests'], false],
  [{ test: 'success' }, ['Integration tests'], ['Unit tests'], false],
  [{ test: 'success' }, ['Integration tests'], ['Unit'], false],
  [{ test: 'success', e2e: 'failure' }, ['test (e2e)'], ['test'], false],
  [{ test: 'success', slow: 'failure' }, ['test (e2e)'], ['test'], false],
  [{ test: 'success', slow: 'failure' }, ['test (e2e)', 'Docs'], ['test'], false],
  [{ test: 'skipped' }, ['test'], [], false]
])('with the needs %j, the first of the red jobs %j, beside the green %j, may fail: %s', (needs, red, green, may) => {
  expect(mayFail(red[0], evidenceOf(needs, red, green))).toBe(may)
})
