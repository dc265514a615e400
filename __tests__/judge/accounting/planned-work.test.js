import { untestedInJob, untestedJobs } from '../../../src/judge/accounting/planned-work.ts'
import { lastGreenOfSkippedJobs } from '../../../src/judge/wants/last-green.ts'
import {
  accountedJob,
  contextOf,
  declaredJob,
  declaredStep,
  failedTestStep,
  judgedTests,
  program,
  redJob
} from '../../support/job-facts.js'

const OR_FIX = 'Or fix or filter out the old failure.'
const EXCUSE_KNOWN = 'start the tests with `flake-triage run --excuse-known`'

function doubtAbout(facts, verdicts = [], evidence = {}) {
  const execution = redJob({ programs: [program('a:failed b:failed')], ...facts })
  return untestedInJob(accountedJob(execution, { failures: judgedTests(execution, ...verdicts), ...evidence }))
}

test('a job that did all its work is not doubted', () => {
  expect(doubtAbout({ loggedSteps: [failedTestStep()] })).toBeUndefined()
})

test('tests that a crash left out are grouped whatever their number', () => {
  expect(doubtAbout({ programs: [program('a:crash', { unrun: 1200, finished: false })] })).toEqual({
    reason:
      'The failure is not yours, but it kept 1,200 other tests from running, so nothing vouches for your change there.',
    nextStep: 'Get that work to run: fix or filter out the old failure, or let the job go on after it.',
    groupBy: 'untested  other tests',
    untested: '1,200 other tests'
  })
})

test('work whose fate is unknown comes with what is not known', () => {
  expect(doubtAbout({ loggedSteps: [failedTestStep({}, './test.sh')] })).toEqual({
    reason:
      'The failure is not yours, but it is not known what became of the rest of `./test.sh`, so nothing vouches for your change there. ' +
      'The log does not show what it runs after these tests, and neither does a green run of the base.',
    nextStep: `To get a result for the rest of \`./test.sh\`, start the test tool from the step itself. ${OR_FIX}`,
    groupBy: 'untested the rest of `./test.sh`',
    untested: 'the rest of `./test.sh`'
  })
})

test('three pieces of work are named, each once', () => {
  const { untested } = doubtAbout({ loggedSteps: [failedTestStep({}, 'pytest\nmypy\nmypy\nruff\nblack\nisort')] })
  expect(untested).toBe('the command `mypy`, the command `ruff`, the command `black` and 1 more')
})

const lintSkipped = { steps: { Test: 'failure', Lint: 'skipped' } }

test('the workflow file can show that a skipped step is harmless', () => {
  const plannedJobs = [declaredJob('test', { steps: [declaredStep('Lint', 'echo soon')] })]
  expect(doubtAbout(lintSkipped, [], { plannedJobs })).toBeUndefined()
})

describe('`run --excuse-known` is the remedy', () => {
  const KNOWN = ['known-issue', 'known-issue']
  const script = text => ({ loggedSteps: [failedTestStep({}, text)] })

  test.each([
    ['for a step after known issues', lintSkipped, KNOWN, true],
    ['for a command after them', script('pytest\nmypy'), KNOWN, true],
    ['not if one failure is no known issue', lintSkipped, ['known-issue', 'preexisting'], false],
    ['not for tests that the tool left out', { programs: [program('a:failed', { unrun: 1 })] }, KNOWN, false],
    ['not for a command that may have run', script('pytest || s=1\ngrep -q ok log || s=1\nexit $s'), KNOWN, false]
  ])('%s', (_, facts, verdicts, expected) => {
    expect(doubtAbout(facts, verdicts).nextStep.includes(EXCUSE_KNOWN)).toBe(expected)
  })
})

test('a skipped job is doubted, and its last green log is asked for', () => {
  const red = [redJob()]
  const doubt = untestedJobs(red, contextOf(red, { skippedJobs: [{ name: 'e2e', skippedAt: red[0].completedAt }] }))
  expect(doubt.nextStep).toBe(`To get a result for the job \`e2e\`, give it \`if: \${{ !cancelled() }}\`. ${OR_FIX}`)
  expect(untestedJobs.wants).toEqual({ lastLogs: lastGreenOfSkippedJobs })
})
