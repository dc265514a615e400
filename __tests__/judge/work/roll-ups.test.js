import { onlyReadResults } from '../../../src/judge/work/roll-ups.ts'
import { actionStep, cause, redJob, scriptStep, sign } from '../../support/job-facts.js'

const RED_JOBS = ['docs', 'Unit Tests (linux)']
const READS_NEEDS = 'test "$needs" = ok'
const failed = (script, facts) => scriptStep(script, { failed: true, exitCode: 1, ...facts })

/** Whether a job with one failed step is a roll-up. By default nothing in it speaks for that. */
const isRollUp = ({ job = 'work', script = './work.sh', prints = '', signs = [], redJobs = RED_JOBS, ...facts }) =>
  onlyReadResults(
    redJob({ job, loggedSteps: [failed(script, { signs })], causes: [cause('step', prints)], ...facts }),
    redJobs
  )

/** One row for each text that must give the answer, and one for each that must not. */
const rows = (yes, no) => [...yes.map(text => [text, true]), ...no.map(text => [text, false])]

describe('a job whose failed step reads the results of others', () => {
  const location = { file: 'a.py', line: 1 }
  const reads = failed(READS_NEEDS)

  test.each([
    ['is a roll-up', {}, true],
    ['may take five minutes', { startedAt: 100_000, completedAt: 400_000 }, true],
    ['is none if it takes longer', { startedAt: 100_000, completedAt: 400_001 }, false],
    ['may have a step that passed', { loggedSteps: [scriptStep('./prepare.sh'), reads] }, true],
    ['is none if a step was allowed to fail', { loggedSteps: [scriptStep('mypy', { exitCode: 1 }), reads] }, false],
    ['is none if another step failed too', { loggedSteps: [reads, failed('mypy')] }, false],
    ['is none if no step failed', { loggedSteps: [scriptStep(READS_NEEDS)] }, false],
    ['is none if its log was not read', { loggedSteps: undefined }, false],
    ['is none if a cause points at code', { causes: [cause('step'), cause('step', '', { location })] }, false],
    ['is none if a line points at code', { signs: [sign('failed'), sign('failed here', { location })] }, false],
    ['is none if it skipped a check', { steps: { Gate: 'failure', Lint: 'skipped' } }, false],
    ['may have skipped an upload', { steps: { Gate: 'failure', 'Run actions/upload-artifact@v5': 'skipped' } }, true]
  ])('%s', (_, facts, expected) => {
    expect(isRollUp({ script: READS_NEEDS, ...facts })).toBe(expected)
  })

  test.each(
    rows(
      [
        'Run echo fine',
        'Run exit 0',
        'Run true',
        'All passed',
        'Success',
        'Status',
        'Result',
        'Summary',
        'Green',
        'OK'
      ],
      ['Dry run echo tests', 'Run truestudio', 'Smoke tests']
    )
  )('may have skipped the step "%s": %s', (name, expected) => {
    expect(isRollUp({ script: READS_NEEDS, steps: { [name]: 'skipped' } })).toBe(expected)
  })

  test.each(rows(['Error: it failed'], ['KeyError: a', 'IOException', 'jq: command not found', 'a: No such file']))(
    'may have printed "%s": %s',
    (text, expected) => {
      expect(isRollUp({ script: READS_NEEDS, signs: [sign(text)] })).toBe(expected)
    }
  )
})

test.each(
  rows(
    [
      're-actors/alls-green@release/v1',
      'shop/all-green@v1',
      'technote-space/workflow-conclusion-action@v3',
      'shop/ci-wait-for-jobs@v1',
      'poseidon/wait-for-status-checks@v0'
    ],
    ['shop/checks@v1', 'alls-green/checks@v1', 'npx shop/alls-green@v1']
  )
)('whether the action %s is that of a roll-up: %s', (title, expected) => {
  expect(isRollUp({ loggedSteps: [actionStep(title, { failed: true })] })).toBe(expected)
})

describe('a program that names a red job with its result', () => {
  test.each(
    rows(
      [
        'docs: failure',
        'DOCS = cancelled',
        'docs -> failure',
        'docs →   failure',
        '  - "docs": failure !!',
        'lint: success\nunit tests: failure',
        'Job docs failed',
        "** job 'Unit Tests' has failed.."
      ],
      [
        'docs: success',
        'lint: failure',
        'docs: failure in chapter 2',
        'build docs: failure',
        'Job lint failed',
        'Job docs failed to parse',
        'The print job docs failed'
      ]
    )
  )('%j: %s', (prints, expected) => {
    expect(isRollUp({ prints })).toBe(expected)
  })

  test('the end of a long line is no name', () => {
    expect(isRollUp({ prints: `build${' '.repeat(200)}docs: failure` })).toBe(false)
  })

  test.each([
    ['among other results', { prints: 'lint: failure\ndocs: failure' }],
    ['in a line beside its message', { prints: 'Stopping', signs: [sign('docs: failure')] }],
    ['in its second cause', { causes: [cause('step', 'Stopping'), cause('step', 'docs: failure')] }]
  ])('%s', (_, facts) => {
    expect(isRollUp(facts)).toBe(true)
  })
})

describe('a script that runs no program', () => {
  test.each(
    rows(
      [
        'test "$A" = success',
        'set -e\nA=failure\nfalse',
        '[[ $A == cancelled ]] && exit 1',
        '[ "$LINT_RESULT" = ok ]',
        '[ "$LINT_RESULTS" = ok ]',
        'echo "$RESULT" | grep -q ok',
        'printf "$RESULTS" | jq -e all'
      ],
      [
        'grep -q ok results.json',
        'grep -q ok results/a',
        'grep -q ok result-a',
        'test -f successor',
        'test -f build/app',
        'pytest results',
        'testify results',
        'echo\ncheck results'
      ]
    )
  )('%j reads results: %s', (script, expected) => {
    expect(isRollUp({ script })).toBe(expected)
  })

  test('a word at the end of a line counts', () => {
    expect(isRollUp({ script: 'test "$A" = success\nexit' })).toBe(true)
  })

  test.each(
    rows(
      ['Some checks failed', 'One or more of the tests did not pass', 'Failed builds: 2', 'A job was cancelled'],
      ['The file is missing', 'Checks failed']
    )
  )('and prints "%s": %s', (prints, expected) => {
    expect(isRollUp({ script: 'exit 1', prints })).toBe(expected)
  })

  test.each(
    rows(
      [
        'CI summary',
        'Linux tests_passed',
        'nightly-check-status',
        'job result',
        'test results',
        'Linux roll-up',
        'rollup',
        'all-green',
        'alls green',
        'All checks done',
        'Required checks',
        'required-check',
        'Status check',
        'Conclusion',
        'result',
        'finish',
        'Linux / Release / done'
      ],
      ['work', 'ASCII summary', 'sci summary', 'CI summary page', 'abandone', 'gateway', 'done / work']
    )
  )('and only exits, in the job "%s": %s', (job, expected) => {
    expect(isRollUp({ job, script: 'exit 1' })).toBe(expected)
  })

  test.each(rows(['echo no\nexit 1', 'false'], ['echo checking\ntest -f app', 'A=1\nexit 1']))(
    "in a job with a roll-up's name, %j only exits: %s",
    (script, expected) => {
      expect(isRollUp({ job: 'conclusion', script })).toBe(expected)
    }
  )

  test('a script that the log cuts short may run anything', () => {
    expect(isRollUp({ job: 'conclusion', loggedSteps: [failed('exit 1', { script: undefined })] })).toBe(false)
  })
})

describe('a program that says that jobs failed', () => {
  const prints = 'Some jobs failed'

  test.each([
    ['may mean jobs of its own', { prints }, false],
    ['names no red job by the end of the word "failed"', { prints, redJobs: ['ed', 'd'] }, false],
    ['may name a red job without its emoji', { prints: 'Failed jobs: docs', redJobs: ['📖 docs'] }, true],
    ['may be a linter if it says so of checks', { prints: 'Some checks failed', job: 'conclusion' }, false],
    ["means the run's in a job with a roll-up's name", { prints, job: 'conclusion' }, true],
    ['but not if the job may run them itself', { prints, job: 'Run all checks' }, false],
    ['as one named for all tests may', { prints, job: 'all-tests' }, false],
    ['unlike one named for their result', { prints, job: 'all tests passed' }, true]
  ])('%s', (_, facts, expected) => {
    expect(isRollUp(facts)).toBe(expected)
  })

  test.each(
    rows(
      [
        './tool "$NEEDS"',
        './tool needs\ntrue',
        './summary.py',
        './rollup.py',
        './roll-up.py',
        './jobs_status.py',
        './ci-status.py',
        './check_jobs.py',
        'set -e\ngh run view'
      ],
      ['./tool results.xml', './queue.py']
    )
  )("means the run's in the script %j: %s", (script, expected) => {
    expect(isRollUp({ prints, script })).toBe(expected)
  })

  test.each(
    rows(
      [
        'Required jobs failed',
        'A CI job failed',
        'The following jobs failed: unit_tests',
        'Failed jobs: [Unit -- Tests]',
        'Some jobs had failures\ndocs',
        'Some jobs failed: docs failed twice'
      ],
      [
        'Failed jobs: thumbnails',
        'Failed jobs: docserver',
        'Failed jobs: apidocs',
        'Failed jobs: docs2',
        'docs: some jobs failed',
        'Required jobs are queued'
      ]
    )
  )("means the run's in %j: %s", (text, expected) => {
    expect(isRollUp({ prints: text })).toBe(expected)
  })
})
