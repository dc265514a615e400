import { newLinesInStep } from '../../../src/judge/accounting/other-lines.ts'
import {
  accountedJob,
  baseRun,
  failedTestStep,
  otherLines,
  program,
  redJob,
  scriptStep
} from '../../support/job-facts.js'

const LINE = 'the schema is out of date'
const after = (...texts) => ({ afterTests: otherLines(...texts) })

/** The doubt about the steps of a job with one excused test. Each of `onBase` is the same step in a run of the base. */
function doubtAbout(loggedSteps, onBase = [], session = {}) {
  const execution = redJob({ programs: [program('test_total:failed', session)], loggedSteps: [loggedSteps].flat() })
  const base = onBase.map(facts => baseRun([redJob({ loggedSteps: [failedTestStep(facts)] })]))
  return newLinesInStep(accountedJob(execution, { base }))
}

test.each([
  ['no base', { name: 'Test' }, [], 'The step `Test`', 'no run of the base vouches for', 'Test'],
  ['a red base', {}, [{}], 'The step `pytest`', 'the base does not print', 'pytest'],
  ['a red and a green base', {}, [{}, { failed: false }], 'The step `pytest`', 'the base does not print', 'pytest'],
  ['no step', { title: '' }, [], 'The output', 'no run of the base vouches for', '']
])('a new line after the tests is doubted, with %s', (_, facts, onBase, where, why, step) => {
  expect(doubtAbout(failedTestStep({ ...after(LINE), ...facts }), onBase)).toEqual({
    reason: `${where} printed lines beside its tests that ${why}, so there may be a further failure.`,
    nextStep: 'Read these lines: they may come from your change. If they do not, give the tests a step of their own.',
    failure: { kind: 'failure', message: LINE, excerpt: LINE },
    step
  })
})

test.each([
  ['there is none', {}, []],
  ['the red base prints it', after(LINE), [after(LINE)]],
  ['the green base prints it', after(LINE), [{ ...after(LINE), failed: false }]],
  ["it is a wrapper's echo", after('make: *** [Makefile:7: test] Error 1'), []],
  ['it names the known test', after('see test_total'), []]
])('a line is not doubted if %s', (_, facts, onBase) => {
  expect(doubtAbout(failedTestStep(facts), onBase)).toBeUndefined()
})

test('every failed step is compared', () => {
  expect(doubtAbout([failedTestStep(), scriptStep('mypy', { failed: true, ...after(LINE) })]).step).toBe('mypy')
})

const sharingExitCode = (...commands) => `${commands.map(command => `${command} || status=1\n`).join('')}exit $status`
const BUILD = 'cmake --build docs'

test.each([
  ['the tests are alone', 'pytest', false],
  ['a failure there would have ended the step', `${BUILD}\npytest`, false],
  ['an earlier command shares the exit code', sharingExitCode(BUILD, 'pytest'), true],
  ['that command is a linter', sharingExitCode('flake8', 'pytest'), false],
  ['there is a linter and another', sharingExitCode('flake8', BUILD, 'pytest'), true],
  ['only a later command shares the exit code', sharingExitCode('pytest', BUILD), false]
])('whether the lines before the tests are compared if %s', (_, script, expected) => {
  const doubt = doubtAbout(failedTestStep({ beforeTests: otherLines(LINE) }, script))
  expect(doubt?.failure.message).toBe(expected ? LINE : undefined)
})

test("a later command's lines may be anywhere if the log shows no tests", () => {
  const step = failedTestStep({ harnesses: [], beforeTests: otherLines(LINE) }, sharingExitCode('pytest', BUILD))
  expect(doubtAbout(step, [], { origin: 'report' }).failure.message).toBe(LINE)
})

test('output that was too long to keep is doubted', () => {
  const facts = { name: 'Test', beforeTests: otherLines(), afterTests: { lines: [], overflowed: true } }
  expect(doubtAbout(failedTestStep(facts, sharingExitCode(BUILD, 'pytest')))).toEqual({
    reason:
      'The step `Test` printed too much beside its tests to compare with the base, so there may be a further failure.',
    nextStep: 'Give the tests a step of their own.',
    groupBy: 'long output',
    step: 'Test'
  })
})

describe('the lines that are shown', () => {
  const shown = (...texts) => doubtAbout(failedTestStep(after(...texts))).failure.message

  test('hold no credential', () => {
    expect(shown('fetched https://shop:hunter2secret@example.test/a')).not.toContain('hunter2secret')
  })

  test('are clipped', () => {
    expect(shown('word '.repeat(200))).toHaveLength(500)
  })

  test('are picked from the first 50', () => {
    const withErrorAfter = lines => shown(...Array(lines).fill(LINE), 'error: no schema')
    expect(withErrorAfter(49)).toContain('no schema')
    expect(withErrorAfter(50)).not.toContain('no schema')
  })
})
