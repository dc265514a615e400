import { underBaseKey } from '../../../src/judge/compare/failures/renumbered.ts'
import { failureOf } from './failure.js'

/** `rows` give each test's message, or null for a pass. */
function executionOf(rows, { unnamedPasses = 0, ...fields } = {}) {
  const session = { origin: 'log', unnamedPasses }
  const testAttempts = Object.entries(rows).map(([key, message]) => ({
    key,
    name: key,
    session,
    status: message ? 'failed' : 'passed',
    failure: message ? failureOf(message) : undefined
  }))
  return { job: 'test', lane: 'test', green: false, testAttempts, ...fields }
}

const baseKeysOf = (execution, ...executions) =>
  execution.testAttempts.filter(({ failure }) => failure).map(row => underBaseKey(row, execution, { executions }).key)

const [FIG, PEAR] = ['no fig', 'no pear']

test.each([
  ['sums[12]', 'sums[9]', true],
  ['sums[small-expected6]', 'sums[small-expected5]', true],
  ['sums[row_6-small]', 'sums[row_5-small]', true],
  ['sums(int)[6]', 'sums(int)[5]', true],
  ['All/Sums.Small/12', 'All/Sums.Small/9', true],
  ['sums[small-6]', 'sums[small-5]', false],
  ['sums[6px-a1]', 'sums[5px-a1]', false],
  ['sums[small6]', 'sums[large5]', false],
  ['sums[6]', 'sums[]', false],
  ['sums6', 'sums5', false],
  ['sums[6].small', 'sums[5].small', false],
  ['Sums/6.Small/1', 'Sums/5.Small/1', false]
])('whether %s may be the row that was %s', (now, before, isRenamed) => {
  const execution = executionOf({ [now]: FIG }, { unnamedPasses: 1 })
  expect(baseKeysOf(execution, executionOf({ [before]: FIG }))).toEqual([isRenamed ? before : now])
})

const BASE = { 't[0]': null, 't[1]': FIG, 't[2]': PEAR }

test.each([
  ['a row was added above', { 't[0]': null, 't[1]': null, 't[2]': FIG, 't[3]': PEAR }, ['t[1]', 't[2]']],
  ['a row was added between', { 't[0]': null, 't[1]': FIG, 't[2]': null, 't[3]': PEAR }, ['t[1]', 't[2]']],
  ['a row was removed', { 't[0]': FIG, 't[1]': PEAR }, ['t[1]', 't[2]']],
  ['the table has as many rows', { 't[0]': FIG, 't[1]': PEAR, 't[2]': null }, ['t[0]', 't[1]']],
  ['only another table grew', { 't[0]': FIG, 't[1]': PEAR, 't[2]': null, 'u[0]': null }, ['t[0]', 't[1]']],
  ['one row fails differently', { 't[0]': FIG, 't[1]': 'no plum' }, ['t[0]', 't[1]']],
  ['fewer rows fail', { 't[0]': FIG }, ['t[0]']],
  ['more rows fail', { 't[0]': FIG, 't[1]': PEAR, 't[2]': PEAR, 't[3]': null }, ['t[0]', 't[1]', 't[2]']]
])("the failed rows' keys on the base, when %s", (_, rows, keys) => {
  expect(baseKeysOf(executionOf(rows), executionOf(BASE))).toEqual(keys)
})

test('a row keeps its key if its message could be that of any row', () => {
  const execution = executionOf({ 't[0]': null, 't[1]': 'expected true' })
  expect(baseKeysOf(execution, executionOf({ 't[0]': 'expected true' }))).toEqual(['t[1]'])
})

test('a named pass in place of a counted one is no new row', () => {
  const execution = executionOf({ 't[0]': null, 't[1]': FIG })
  expect(baseKeysOf(execution, executionOf({ 't[0]': FIG }, { unnamedPasses: 1 }))).toEqual(['t[1]'])
})

test.each([
  ['the last red attempt of the job', [{}, {}], 't[1]'],
  ['no green attempt', [{}, { green: true }], 't[0]'],
  ['no other job', [{}, { job: 'other' }], 't[0]'],
  ['no other lane', [{ lane: 'other' }], 't[5]']
])('rows are matched with those of %s', (_, base, key) => {
  const executions = base.map((fields, at) => executionOf({ [`t[${at}]`]: FIG }, fields))
  expect(baseKeysOf(executionOf({ 't[4]': null, 't[5]': FIG }), ...executions)).toEqual([key])
})
