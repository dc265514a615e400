import { ranNoTest } from '../../../src/judge/accounting/empty-runs.ts'
import { unexplainedJob, unnamedFailures, unreadEvidence } from '../../../src/judge/accounting/evidence.ts'
import {
  accountedJob,
  baseRun,
  contextOf,
  failedTestStep,
  greenJob,
  program,
  redJob,
  scriptStep
} from '../../support/job-facts.js'

test('a red job needs a failure that was read', () => {
  expect(unexplainedJob(accountedJob(redJob({ programs: [program('a:failed')] })))).toBeUndefined()
  expect(unexplainedJob(accountedJob(redJob()))).toEqual({
    reason: 'The job is red, but no failure that was read accounts for it.',
    nextStep: 'Open the job and read its failed step.',
    groupBy: 'unexplained'
  })
})

test('a tool must name as many failures as it counts', () => {
  const counting = (...counts) =>
    accountedJob(redJob({ programs: counts.map(unnamedFailures => program('a:failed', { unnamedFailures })) }))
  expect(unnamedFailures(counting(undefined))).toBeUndefined()
  expect(unnamedFailures(counting(1, undefined, 2))).toEqual({
    reason: 'The test tool counts 3 more failures than its output names, so there may be a new one.',
    nextStep: 'Have the tool name every failure, or upload its report.',
    groupBy: 'unnamed failures'
  })
})

describe("a red job's evidence", () => {
  test.each([
    ["Some of the job's results could not be read", { incomplete: true }],
    ["The job's log could not be read", { logRead: false, steps: { Test: 'failure' } }],
    ["The job's log stops before the job's end", { logCut: true }],
    [
      'The failed step printed too many errors to compare',
      { loggedSteps: [scriptStep('make'), failedTestStep({ overflowed: true })] }
    ]
  ])('falls short: %s', (what, facts) => {
    expect(unreadEvidence(accountedJob(redJob(facts)))).toEqual({
      reason: `${what}, so there may be other failures.`,
      nextStep: 'Run the job again for fresh evidence.',
      groupBy: what
    })
  })

  test.each([
    ['reports were given alone', { logRead: false }],
    [
      'only a step that passed printed too much',
      { loggedSteps: [scriptStep('make', { overflowed: true }), failedTestStep()] }
    ]
  ])('is whole if %s', (_, facts) => {
    expect(unreadEvidence(accountedJob(redJob(facts)))).toBeUndefined()
  })
})

describe('work that passed with no test', () => {
  const inJob = tests => greenJob({ programs: [program(tests)] })
  const inStep = tests =>
    greenJob({ programs: [program(tests)], loggedSteps: [scriptStep('pytest', { name: 'Test' })] })
  const inEntry = tests => greenJob({ programs: [program('x'), program(tests, { entry: 'cart' })] })
  const doubtAbout = (jobWith, here, onBase) =>
    ranNoTest(jobWith(here), contextOf([], { base: onBase.map(tests => baseRun([jobWith(tests)])) }))

  test.each([
    ['The job', inJob, ['a b'], '2 tests on the base', ''],
    ['The step `Test`', inStep, ['a b', 'a'], 'at least 1 test in each of 2 base runs', 'Test'],
    ['`cart`', inEntry, ['a'], '1 test on the base', '']
  ])('%s is doubted', (subject, jobWith, onBase, ran, step) => {
    expect(doubtAbout(jobWith, '', onBase)).toEqual({
      reason: `${subject} passed without running a test, but it ran ${ran}.`,
      nextStep:
        'Check its filter, and why tests were skipped or not built. If no test is fine here, give the test tool its option for that.',
      groupBy: 'no tests',
      step
    })
  })

  test('a job that ran a test is not', () => {
    expect(doubtAbout(inJob, 'a', ['a b'])).toBeUndefined()
  })
})
