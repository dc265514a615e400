import { parseWorkflowJobs } from '../../src/collect/workflow/workflow-file.ts'
import { mayFail, unlistedFailures } from '../../src/judge/accounting/needs.ts'

const OWN_STEPS = [
  { name: 'Set up job', conclusion: 'success' },
  { name: 'Test', conclusion: 'failure' }
]

/** `ignored` are red jobs that have no execution. */
const evidenceOf = (needs, red, { green = [], ignored = [], workflow, steps = OWN_STEPS, ...more } = {}) => ({
  run: { status: 'in_progress', conclusion: null },
  needs,
  redJobs: [...red, ...ignored],
  executions: [...red, ...green].map(job => ({ job, steps, testAttempts: [] })),
  declaredJobs: workflow && parseWorkflowJobs(`jobs: ${workflow}`),
  ...more
})
const failed = (...ids) => Object.fromEntries(ids.map(id => [id, 'failure']))

describe('with the workflow file', () => {
  test.each([
    ['{ test: { name: Checks }, gpu: {} }', ['Checks (a)', 'Checks (b)'], ['gpu']],
    ['{ test: { name: Linux, uses: x.yml }, gpu: {} }', ['Linux / a', 'Linux / b'], ['gpu']],
    ['{ test: { name: "Test on ${{ matrix.os }}" }, gpu: {} }', ['Test on Debian', 'Test on Alpine'], ['gpu']],
    ['{ test: { name: Unit }, gpu: { name: Integration } }', ['Unit', 'Integration'], []],
    ['{ test: {}, gpu: { name: test (gpu) } }', ['test (gpu)'], ['test']],
    ['{ test: {}, gpu: {}, other: { name: GPU } }', ['test', 'GPU'], ['gpu']],
    ['{ test: { name: "${{ matrix.a }}" }, gpu: { name: "${{ matrix.b }}" } }', ['x', 'y'], ['test', 'gpu']]
  ])('in %s, the red jobs %j leave the failed ids %j with no job', (workflow, red, unlisted) => {
    expect(unlistedFailures(evidenceOf(failed('test', 'gpu'), red, { workflow }))).toEqual(unlisted)
  })

  test('an ignored job accounts for its own id', () => {
    const options = { ignored: ['Canary'], workflow: '{ exp: { name: Canary } }' }
    expect(unlistedFailures(evidenceOf(failed('exp'), [], options))).toEqual([])
  })

  test.each([
    ['{ test: { name: Unit tests, continue-on-error: "${{ matrix.new }}" } }', true],
    ['{ test: { name: Unit tests } }', false],
    ['{ test: { continue-on-error: true }, other: { name: Unit tests } }', false]
  ])('in %s, a red job may fail if `needs` calls `test` a success: %s', (workflow, may) => {
    expect(mayFail('Unit tests (b)', evidenceOf({ test: 'success' }, ['Unit tests (b)'], { workflow }))).toBe(may)
  })
})

describe('without the workflow file', () => {
  test.each([
    [failed('unit-tests', 'gpu'), ['Unit tests (a)', 'gpu / b'], {}, []],
    [failed('test', 'gpu'), ['Tests', 'Test the GPU'], {}, ['test', 'gpu']],
    [{ build: 'success', test: 'failure' }, ['Checks'], { green: ['Build'] }, []],
    [{ exp: 'success', gpu: 'failure' }, ['Experimental'], {}, ['gpu']],
    [failed('gpu'), [], { ignored: ['Canary'] }, ['gpu']],
    [failed('test', 'gpu'), ['CI / test', 'CI / gpu (a)'], { callerPrefix: 'CI / ' }, []],
    [{ test: 'abandoned', docs: 'skipped' }, [], {}, ['test']]
  ])('the needs %j and the red jobs %j, with %j, leave %j with no job', (needs, red, options, unlisted) => {
    expect(unlistedFailures(evidenceOf(needs, red, options))).toEqual(unlisted)
  })

  test.each([
    [{ exp: 'success', unit: 'failure' }, ['exp', 'unit'], true],
    [{ test: 'success' }, ['Unit tests (b)'], false],
    [{ test: 'success', e2e: 'failure' }, ['test (e2e)'], false],
    [{ test: 'success', slow: 'failure' }, ['test (e2e)', 'Docs'], false],
    [{ test: 'skipped' }, ['test'], false],
    [{ test: 'abandoned' }, ['test'], false]
  ])('with the needs %j, the first of the red jobs %j may fail: %s', (needs, red, may) => {
    expect(mayFail(red[0], evidenceOf(needs, red))).toBe(may)
  })
})

test.each([
  ['no runner took', []],
  [
    'failed while the runner set it up',
    [
      { name: 'Set up job', conclusion: 'failure' },
      { name: 'Test', conclusion: 'skipped' }
    ]
  ]
])('a job that %s is not cleared by a success in `needs` or by a green run', (_, steps) => {
  expect(mayFail('test', evidenceOf({ test: 'success' }, ['test'], { steps }))).toBe(false)
  const run = { status: 'completed', conclusion: 'success' }
  expect(mayFail('test', evidenceOf(undefined, ['test'], { steps, run }))).toBe(false)
  expect(mayFail('test', evidenceOf(undefined, ['test'], { run }))).toBe(true)
})
