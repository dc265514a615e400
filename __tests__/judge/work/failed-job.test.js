import { commandsOf, failedInLinter, workOfFailedJob } from '../../../src/judge/work/failed-job.ts'
import { unvouched } from '../../../src/judge/work/node.ts'
import {
  actionStep,
  baseRun,
  failedTestStep,
  greenJob,
  judgedStep,
  judgedTests,
  otherLines,
  program,
  redJob,
  scriptStep
} from '../../support/job-facts.js'

const failedJob = (execution, judged = judgedTests(execution), base = []) => ({
  execution,
  failures: judged.map(({ problem }) => problem),
  lastGreen: undefined,
  base,
  plannedJobs: []
})
const notVouchedFor = job => unvouched(workOfFailedJob(job)).map(({ name, state }) => `${state}: ${name}`)
const failed = (script, facts) => scriptStep(script, { failed: true, exitCode: 1, ...facts })
const REPORT = { origin: 'report', source: 'junit.xml' }

test('a job that only ran its tests has done all its work', () => {
  const loggedSteps = [scriptStep('./build.sh'), failedTestStep({ name: 'Test' })]
  expect(workOfFailedJob(failedJob(redJob({ programs: [program('a:failed')], loggedSteps })))).toEqual({
    name: 'the job `test`',
    state: 'ran',
    parts: [{ name: 'the step `Test`', state: 'ran', parts: [] }]
  })
})

test("the tree holds a job's tests, commands and steps", () => {
  const execution = redJob({
    programs: [program('a:failed', { unrun: 2 }), program('b:skipped', { mayLackFixture: true, restarted: true })],
    loggedSteps: [failedTestStep({ name: 'Test' }, 'pytest\nmypy')],
    steps: { Test: 'failure', Docs: 'skipped' }
  })
  expect(notVouchedFor(failedJob(execution))).toEqual([
    'skipped: 2 other tests',
    'unknown: 1 skipped test',
    'skipped: the command `mypy`',
    'skipped: the step `Docs`'
  ])
})

test.each([
  ["a compiler's error stops the build", 'build', 'a.c:1: error: no such type', ['skipped: the rest of the build']],
  ["a type checker's does not", 'build', 'a.ts(1,1): error TS2322: wrong type', []],
  ['nor does a failure that is no build error', 'step', 'error: no such type', []]
])('%s', (_, cause, message, expected) => {
  const execution = redJob({ programs: [program('a:failed')] })
  const judged = [...judgedTests(execution), judgedStep(execution, 'Build', { cause, message })]
  expect(notVouchedFor(failedJob(execution, judged))).toEqual(expected)
})

describe('a second failed step', () => {
  const withSecond = (second, ...programs) =>
    redJob({ programs: [program('a:failed'), ...programs], loggedSteps: [failedTestStep(), second] })
  const unexplained = (name, harmless) => ({
    name: `the step \`${name}\``,
    state: 'unknown',
    harmless,
    doubt: 'It failed too, and no finding says why.'
  })
  const secondNode = job => workOfFailedJob(job).parts.at(-1)

  test('is unknown if no finding is about it', () => {
    expect(secondNode(failedJob(withSecond(failed('mypy'))))).toEqual(unexplained('mypy', false))
  })

  test('is harmless if it only uploads', () => {
    const upload = actionStep('actions/upload-artifact@v5', { name: 'Upload', failed: true })
    expect(secondNode(failedJob(withSecond(upload)))).toEqual(unexplained('Upload', true))
  })

  test.each([
    ['its name', { name: 'Types' }, 'Types', []],
    ['its title', {}, 'mypy', []],
    ['another step', { name: 'Types' }, 'Lint', ['unknown: the step `Types`']]
  ])('and a finding about %s', (_, facts, step, expected) => {
    const execution = withSecond(failed('mypy', facts))
    expect(notVouchedFor(failedJob(execution, [...judgedTests(execution), judgedStep(execution, step)]))).toEqual(
      expected
    )
  })

  test.each([
    ['is explained by a failed test of its own', ['b', 'c:failed'], []],
    ['is not explained by tests that passed', ['b', 'c'], ['unknown: the step `more`']]
  ])('%s', (_, tests, expected) => {
    const second = failedTestStep({ title: 'more' }, 'pytest b\npytest c')
    const execution = withSecond(second, ...tests.map(own => program(own, { source: 'more' })))
    expect(notVouchedFor(failedJob(execution))).toEqual(expected)
  })
})

describe('the command that failed a step', () => {
  const SCRIPT = 'cmake --build .\npytest\nmypy'
  const failedPrograms = (step, job) => commandsOf(step, job)?.failed.map(({ words }) => words[0].join(''))
  const reported = (...loggedSteps) => redJob({ programs: [program('a:failed', REPORT)], loggedSteps })

  test('is that of the tests, if only a report tells of them and this step failed first', () => {
    const [first, second] = [failed(SCRIPT), failed(SCRIPT)]
    const job = failedJob(reported(scriptStep('./build.sh'), first, second))
    expect([failedPrograms(first, job), failedPrograms(second, job)]).toEqual([['pytest'], undefined])
  })

  test('is its first, if the step has a finding of its own', () => {
    const step = failed(SCRIPT, { name: 'Work' })
    const execution = reported(step)
    const job = failedJob(execution, [judgedStep(execution, 'Work'), ...judgedTests(execution)])
    expect(failedPrograms(step, job)).toEqual(['cmake'])
  })

  test('is its first, if no test failed', () => {
    const step = failed(SCRIPT)
    const execution = redJob({ loggedSteps: [step] })
    expect(failedPrograms(step, failedJob(execution, [judgedStep(execution, 'Other')]))).toEqual(['cmake'])
  })

  test('is only the one whose tests the log shows to have failed', () => {
    const step = failedTestStep({}, 'pytest a\npytest b\npytest c')
    const execution = redJob({ programs: [program('a'), program('b:failed')], loggedSteps: [step] })
    expect(notVouchedFor(failedJob(execution))).toEqual(['skipped: the command `pytest c`'])
  })
})

test.each([
  ['the same job', ['other shard', 'test'], []],
  ['another shard only', ['other shard'], ['unknown: the rest of `./test.sh`']]
])('a green run of %s, as proof that a wrapper ends with its tests', (_, jobs, expected) => {
  const step = facts => failedTestStep({ afterTests: otherLines(), ...facts }, './test.sh')
  const greens = jobs.map(job => greenJob({ job, lane: 'test', loggedSteps: [step({ failed: false })] }))
  const execution = redJob({ programs: [program('a:failed')], loggedSteps: [step()] })
  expect(notVouchedFor(failedJob(execution, undefined, [baseRun(greens)]))).toEqual(expected)
})

test.each([
  ['is unknown with no report', [], ['unknown: the command `jest`']],
  ['is taken to be in a report', [program('b', REPORT)], []]
])('the result of a test tool that the log does not show %s', (_, reports, expected) => {
  const step = failedTestStep({}, 'pytest || status=1\njest || status=1\nexit $status')
  const execution = redJob({ programs: [program('a:failed'), ...reports], loggedSteps: [step] })
  expect(notVouchedFor(failedJob(execution))).toEqual(expected)
})

test.each([
  ['flake8', [], true],
  ['./check.sh', [], false],
  ['echo done', [], false],
  ['pytest\nflake8', [program('a')], true],
  ['pytest\nflake8', [program('a:failed')], false]
])('whether a linter failed the script %j', (script, programs, expected) => {
  expect(failedInLinter(failedTestStep({}, script), redJob({ programs }))).toBe(expected)
})
