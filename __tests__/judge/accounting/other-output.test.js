import { otherFailureInStep, stepsToCompare, tellsOfAny } from '../../../src/judge/accounting/other-output.ts'
import {
  accountedJob,
  baseRun,
  failedTestStep,
  failure,
  judgedStep,
  judgedTests,
  program,
  redJob,
  scriptStep,
  sign
} from '../../support/job-facts.js'

describe('whether a line only repeats a known failure', () => {
  const known = (test, facts) => ({ problem: { test, last: { failure: failure(facts) } } })
  const failures = [
    known(null, { message: 'wrong total\n  expected 3', excerpt: 'assert total == 3' }),
    known('tests/cart.py::Cart::test_total'),
    known('Label.PrintsIt'),
    known('Label.Rounds7'),
    known('keeps the cart. And its total')
  ]

  test.each([
    ['wrong total', true],
    ['    expected 3  ', true],
    ['assert total == 3', true],
    ['wrong total again', false],
    ['FAIL: test_total (cart)', true],
    ['FAIL: test_total', true],
    ['PrintsIt failed', true],
    ['FAIL: keeps the cart. And its total', true],
    ['FAIL: test_totals', false],
    ['FAIL: smoke_test_total', false],
    ['Rounds7 failed', false],
    ['drops the cart. And its total', false],
    ['', true]
  ])('%j: %s', (text, expected) => {
    expect(tellsOfAny(failures)({ text })).toBe(expected)
  })

  test('only the first 200 failures are looked for', () => {
    const tellsOf = tellsOfAny(Array.from({ length: 201 }, (_, at) => known(`test_number_${at + 1}`)))
    expect([tellsOf({ text: 'test_number_200' }), tellsOf({ text: 'test_number_201' })]).toEqual([true, false])
  })
})

describe('the steps to compare', () => {
  const [lint, tests] = [scriptStep('mypy', { failed: true }), failedTestStep({ name: 'Test' })]
  const execution = redJob({ programs: [program('a:failed')], loggedSteps: [scriptStep('make'), lint, tests] })

  test.each([
    ['are those that failed', [], [lint, tests]],
    ['lack one that has a verdict under its name', [judgedStep(execution, 'Test')], [lint]],
    ['or under its title', [judgedStep(execution, 'mypy')], [tests]],
    ['keep one whose build error has a verdict', [judgedStep(execution, 'Test', { cause: 'build' })], [lint, tests]],
    ['keep one whose test has a verdict', [{ problem: { test: 'a', step: 'Test' } }], [lint, tests]]
  ])('%s', (_, judged, expected) => {
    expect(stepsToCompare({ execution, failures: [...judgedTests(execution), ...judged] })).toEqual(expected)
  })
})

/** The doubt about a step with one excused test. Each of `runs` lists the same step in a run of the base. */
function doubtAbout(facts, runs = [], evidence = {}) {
  const execution = redJob({ programs: [program('test_total:failed')], loggedSteps: [failedTestStep(facts)] })
  const base = runs.map(steps => baseRun(steps.map(step => redJob({ loggedSteps: [failedTestStep(step)] }))))
  return otherFailureInStep(accountedJob(execution, { base, ...evidence }))
}

describe('a further sign of failure', () => {
  const LEAK = 'error: 3 bytes leaked'
  const leaks = { signs: [sign(LEAK)] }
  const UNLIKE_BASE = ', which the base does not show'

  test.each([
    ['with no base', { name: 'Test' }, [], 'The step `Test`', '', 'Test'],
    ['with a red base', {}, [[{}]], 'The step `pytest`', UNLIKE_BASE, 'pytest'],
    ['with a green base', {}, [[{ failed: false }]], 'The step `pytest`', UNLIKE_BASE, 'pytest'],
    ['with both', {}, [[{}], [{ failed: false }]], 'The step `pytest`', UNLIKE_BASE, 'pytest'],
    ['in bare output', { title: '' }, [], 'The output', '', '']
  ])('is doubted %s', (_, facts, runs, where, compared, step) => {
    expect(doubtAbout({ ...leaks, ...facts }, runs)).toEqual({
      reason: `${where} shows a further failure beside the known one${compared}.`,
      nextStep: 'Read these lines: they may come from your change.',
      failure: { kind: 'failure', message: LEAK, excerpt: LEAK },
      step
    })
  })

  test('is old if the base shows it, but not if only a run beyond the base does', () => {
    expect(doubtAbout(leaks, [[], [leaks]], { baselineRuns: 2 })).toBeUndefined()
    expect(doubtAbout(leaks, [[], [leaks]], { baselineRuns: 1 })).toBeDefined()
  })

  const echo = (text, count = 1) => sign(text, { echo: true, count })
  const [TEST, LINT] = ['make: *** [test] Error 1', 'gmake: *** [lint] Error 1']
  const shown = (signs, runs) => doubtAbout({ signs }, runs)?.failure.excerpt.split('\n')

  test.each([
    ['a line that names the known test', [sign('FAIL: test_total')], undefined],
    ["a wrapper's echo", [echo(TEST), echo('npm error code 1')], undefined],
    ['a second failed target', [echo(TEST), echo(LINT), echo('npm error code 1')], [TEST, LINT]],
    ['a target that a line only quotes', [echo(TEST), echo(`last line: ${LINT}`)], undefined],
    ['a count of the known failures', [echo('1 failed')], undefined],
    ['a higher count', [echo('2 failed', 2)], ['2 failed']],
    ['a higher number that counts no failures', [echo('it has failed with code 2', 2)], undefined]
  ])('with no red base: %s', (_, signs, expected) => {
    expect(shown(signs, [])).toEqual(expected)
  })

  test("with a red base, a wrapper's echo must be old too", () => {
    expect(shown([echo(LINT)], [[{ signs: [echo(TEST)] }]])).toEqual([LINT])
  })
})

describe("a step's exit code", () => {
  test("is doubted if it is not the base's", () => {
    expect(doubtAbout({ name: 'Test', exitCode: 2 }, [[{ exitCode: 1 }]])).toEqual({
      reason: 'The step `Test` ended with exit code 2, and on the base with 1, so something else may have failed.',
      nextStep: "Read the end of the step's output.",
      groupBy: 'exit code',
      step: 'Test'
    })
  })

  test('is doubted if the base shows the same signs', () => {
    const signs = [sign('error: old')]
    expect(doubtAbout({ exitCode: 2, signs }, [[{ exitCode: 1, signs }]]).groupBy).toBe('exit code')
  })

  test.each([
    ['the base has the same', { exitCode: 2 }, [{ exitCode: 2 }]],
    ['one shard of the base has the same', { exitCode: 2 }, [{ exitCode: 1 }, { exitCode: 2 }]],
    ['one shard of the base does not show its code', { exitCode: 2 }, [{ exitCode: 1 }, { exitCode: undefined }]],
    ['it is the usual 1', { exitCode: 1 }, [{ exitCode: 2 }]],
    ['it is not shown', { exitCode: undefined }, [{ exitCode: 2 }]],
    ['a tool exits with its count of failures', { exitCode: 2, harnesses: ['pytest', 'mocha'] }, [{ exitCode: 3 }]],
    ['the base had a further failure', { exitCode: 2 }, [{ exitCode: 3, signs: [sign('error: since fixed')] }]],
    ['there is no base', { exitCode: 2 }, []]
  ])('is no sign if %s', (_, facts, onBase) => {
    expect(doubtAbout(facts, [onBase])).toBeUndefined()
  })
})
