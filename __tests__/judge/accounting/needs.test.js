import { mayFail, unlistedFailures } from '../../../src/judge/accounting/needs.ts'
import { declaredJob, evidenceOf, greenJob, redJob } from '../../support/job-facts.js'

const red = job => redJob({ job, steps: { Test: 'failure' } })
const evidence = (needs, redJobs, { green = [], ...facts } = {}) =>
  evidenceOf([...green.map(job => greenJob({ job })), ...redJobs.map(red)], { needs, redJobs, ...facts })
const declared = (id, name, facts) => declaredJob(name, { id, ...facts })
const MAY_CONTINUE = { mayContinueOnError: true }

test('a run with no `needs` has no unlisted failure', () => {
  expect(unlistedFailures(evidenceOf([red('test')]))).toEqual([])
})

test.each([
  ['failure', ['test']],
  ['cancelled', ['test']],
  ['abandoned', ['test']],
  ['success', []],
  ['skipped', []]
])('the result %s in `needs`, with no red job', (result, expected) => {
  expect(unlistedFailures(evidence({ test: result }, []))).toEqual(expected)
})

describe('without the workflow file', () => {
  const needs = { unit_tests2: 'failure', e2e: 'failure' }

  test.each([
    ['unit_tests2', true],
    ['Unit - Tests 2', true],
    ['unit-tests2 (linux)', true],
    ['unit-tests2 / build', true],
    ['Unit (tests 2)', true],
    ['CI / unit-tests2', true],
    ['CD / unit-tests2', false],
    ['unit-tests3', false],
    ['unit-tests2é', false]
  ])('whether the job "%s" spells its id: %s', (job, spells) => {
    const unlisted = unlistedFailures(evidence(needs, [job], { callerPrefix: 'CI / ' }))
    expect(unlisted).toEqual(spells ? ['e2e'] : ['unit_tests2', 'e2e'])
  })

  test('a name that spells two ids stands for neither', () => {
    expect(unlistedFailures(evidence({ a_b: 'failure', 'a-b': 'failure' }, ['ab']))).toEqual(['a_b', 'a-b'])
  })

  test.each([
    ['it is the only id', { test: 'failure' }, {}, []],
    ['the other ids are spelt', { lint: 'success', test: 'failure' }, { green: ['Lint'] }, []],
    ['the other id was skipped', { lint: 'skipped', test: 'failure' }, {}, []],
    ['an ignored job spells the other', { lint: 'failure', test: 'failure' }, { redJobs: ['lint', 'Checks'] }, []],
    ['another id is not spelt either', { test: 'failure', lint: 'success' }, {}, ['test']],
    ['the red job is ignored', { test: 'failure' }, { executions: [greenJob({ job: 'Docs' })] }, ['test']],
    ['the red job has an id', { checks: 'failure', test: 'failure' }, {}, ['test']]
  ])('a red job with an unlike name, and a failed id, if %s', (_, ids, facts, expected) => {
    expect(unlistedFailures(evidence(ids, ['Checks'], facts))).toEqual(expected)
  })
})

describe('with the workflow file', () => {
  const unlisted = (job, needs, ...declaredJobs) => unlistedFailures(evidence(needs, [job], { declaredJobs }))

  test.each([
    ['Checks', 'Checks', true],
    ['Checks', 'Checks (linux)', true],
    ['Checks', 'Checks / build', true],
    ['Checks on ${{ matrix.os }}', 'Checks on linux', true],
    ['${{ matrix.os }} checks ${{ matrix.python }}', 'linux checks 3.12', true],
    [' Checks\n', 'Checks', true],
    ['${{ matrix.os }} checks ${{ matrix.python }}', 'linux docs 3.12', false],
    ['Checks', 'Checks of docs', false],
    ['Checks', 'test', false]
  ])('whether the declared name %j is that of the job "%s": %s', (name, job, fits) => {
    expect(unlisted(job, { test: 'failure' }, declared('test', name))).toEqual(fits ? [] : ['test'])
  })

  test.each([
    ['its own name, not to a matrix', 'test (e2e)', 'failure', {}, ['test']],
    ['a fixed name, not to a longer expression', '${{ matrix.long_name }}', 'failure', {}, ['other']],
    ['neither of two failed namesakes', 'test', 'failure', {}, ['test', 'other']],
    ['the namesake that was not skipped', 'test', 'skipped', MAY_CONTINUE, []],
    ['the namesake that did not succeed', 'test', 'success', {}, []],
    ['neither, if the one that succeeded may continue on error', 'test', 'success', MAY_CONTINUE, ['test']]
  ])('a red job belongs to %s', (_, name, result, facts, expected) => {
    const needs = { test: 'failure', other: result }
    expect(unlisted('test (e2e)', needs, declared('test', 'test'), declared('other', name, facts))).toEqual(expected)
  })
})

describe('whether a red job is allowed to fail', () => {
  const run = (status, conclusion) => ({ run: { status, conclusion } })

  test.each([
    ['GitHub calls the run green', undefined, run('completed', 'success'), true],
    ['the run is red', undefined, run('completed', 'failure'), false],
    ['the run is going again', undefined, run('in_progress', 'success'), false],
    ['`needs` calls it a success', { test: 'success' }, {}, true],
    ['`needs` calls it a failure', { test: 'failure' }, {}, false],
    ['`needs` lacks it', { lint: 'success' }, {}, false],
    ['it is not among the red jobs', { test: 'success' }, { redJobs: undefined }, false],
    ['only one of the ids that it spells succeeded', { test: 'success', TEST: 'skipped' }, {}, false],
    ['a failed id has no job, and may be its own', { test: 'success', other: 'failure' }, {}, false],
    ['that id has its job', { test: 'success', other: 'failure' }, { redJobs: ['test', 'other'] }, true],
    ['the file lets it continue', { a: 'success' }, { declaredJobs: [declared('a', 'test', MAY_CONTINUE)] }, true],
    ['the file does not', { test: 'success' }, { declaredJobs: [declared('test', 'test')] }, false],
    ['no runner took it', { test: 'success' }, { executions: [redJob()] }, false],
    ['no runner took its last attempt', { test: 'success' }, { executions: [red('test'), redJob(), red('b')] }, false],
    ['it has no execution', { test: 'success' }, { executions: [red('other')] }, false]
  ])('%s', (_, needs, facts, expected) => {
    expect(mayFail('test', evidence(needs, ['test'], facts))).toBe(expected)
  })
})
