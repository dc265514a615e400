// What the attempts of a job say of one test, before any rule is asked.
import { apartByName, testProblems } from '../../../src/judge/problems/test-problems.ts'
import {
  fail,
  failed,
  job,
  MINUTE,
  pass,
  passed,
  rulingsOf,
  TEST,
  unreadGreen,
  unreadRed,
  withoutTest
} from '../../support/rulings.js'

const problemOf = rulingsOf(problem => problem)
const inReport = { session: { origin: 'report' } }
const reported = () => job([fail('cold', inReport)])
const skipped = facts => job([{ status: 'skipped' }], facts)

test.each([
  ['it passes', [failed(), passed()], false],
  ['it passed before', [passed(), failed()], true],
  ['it passes and fails again', [failed(), passed(), failed()], true],
  ['it passes and is then left out', [failed(), passed(), withoutTest()], false],
  ['it passes in its own job', [job([fail(), pass()])], false],
  ['a green job leaves it out', [failed(), withoutTest()], true],
  ['a green job is unread', [failed(), unreadGreen()], false],
  ['a red job is unread', [failed(), unreadRed()], true],
  ['an earlier green job is unread', [unreadGreen(), failed()], true],
  [
    'the unread job skipped the failed step',
    [failed(), unreadGreen({ steps: { Build: 'success', Test: 'skipped' } })],
    true
  ],
  [
    'the unread job skipped one of two failed steps',
    [
      failed('', { steps: { Lint: 'failure', Test: 'failure' } }),
      unreadGreen({ steps: { Lint: 'success', Test: 'skipped' } })
    ],
    true
  ],
  [
    'the unread job skipped another step',
    [
      failed('', { steps: { Dump: 'success', Test: 'failure' } }),
      unreadGreen({ steps: { Dump: 'skipped', Test: 'success' } })
    ],
    false
  ],
  ['a green job keeps no report', [reported(), job([])], false],
  ['a red job keeps no report', [reported(), job([], { green: false })], true],
  ['a green job reports other tests', [reported(), withoutTest()], true],
  ['a green log shows no tests', [failed(), job([])], true],
  [
    'a green job is partly read',
    [failed(), job([pass({ name: 'Other.Test', ...inReport })], { incomplete: true })],
    false
  ],
  [
    'the log of a partly read job leaves it out',
    [failed(), job([pass({ name: 'A.B', ...inReport }), pass({ name: 'A.B' })], { incomplete: true })],
    true
  ],
  [
    'a partly read job reports a skip',
    [failed(), job([{ status: 'skipped', ...inReport }], { incomplete: true })],
    true
  ],
  ['it skips', [failed(), skipped()], true]
])('whether a test is still failing when %s', (_, jobs, expected) =>
  expect(problemOf(jobs).stillFailing).toBe(expected)
)

test('a problem lists the attempts that failed, passed and could not be read', () => {
  const jobs = [
    job([fail(), fail()], { incomplete: true }),
    unreadRed(),
    unreadGreen(),
    passed(),
    failed(),
    unreadGreen()
  ]
  expect(problemOf(jobs)).toMatchObject({
    test: TEST,
    failedAttempts: 3,
    failedIn: [{ attempt: 1 }, { attempt: 5 }],
    passes: [{ attempt: 4 }, { attempt: 6 }],
    unread: [{ attempt: 2 }],
    last: { execution: { attempt: 5 } }
  })
})

test('a green job that stands in for a pass is listed, and a failed check is no limit', () => {
  const foundIn = rulingsOf((_, context) => testProblems(context.jobs.get('kiln'), context))
  expect(foundIn([failed(), withoutTest(), passed(), unreadGreen()])).toMatchObject({
    standIns: [{ attempt: 4 }],
    limits: []
  })
})

test('only the first runs of the history are the base', () => {
  const { base, history } = problemOf([failed()], { base: [passed(), passed()], baselineRuns: 1 })
  expect([base.length, history.length]).toEqual([1, 2])
})

describe('a test that can skip without a word', () => {
  const quietPass = () => job([pass({ name: 'Other.Test', session: { namesPasses: false, passesUncounted: true } })])
  const silentSkips = new Set([TEST])
  test.each([
    [
      'an unnamed pass may be a skip',
      [failed(), quietPass()],
      silentSkips,
      { mayHaveSkipped: true, stillFailing: true }
    ],
    [
      'a named pass is none',
      [failed(), quietPass(), job([{ status: 'skipped' }, pass()])],
      silentSkips,
      { mayHaveSkipped: false }
    ],
    ['with no pass there is no doubt', [failed()], silentSkips, { mayHaveSkipped: false }],
    [
      'another test is not in doubt',
      [failed(), quietPass()],
      new Set(['A.B']),
      { mayHaveSkipped: false, stillFailing: false }
    ]
  ])('%s', (_, jobs, silentSkips, expected) => expect(problemOf(jobs, { silentSkips })).toMatchObject(expected))
})

describe('a test that a time limit ends', () => {
  const timeout = stall => fail({ kind: 'timeout', stall })
  test('is no problem if it just happened to be running', () =>
    expect(problemOf([job([timeout()])])).toMatchObject({ test: null, cause: 'limit' }))
  test('is one if it had stalled, even if it passes later', () =>
    expect(problemOf([job([timeout({ idleMs: 9 * MINUTE, elapsedMs: 10 * MINUTE })]), passed()]).test).toBe(TEST))
  test('does not bring back a failure that a pass had cleared', () =>
    expect(problemOf([job([fail(), pass()]), job([timeout()])], { about: TEST }).stillFailing).toBe(false))
  test('keeps its other failures', () =>
    expect(problemOf([job([fail(), timeout()])])).toMatchObject({ test: TEST, failedAttempts: 1, stillFailing: true }))
})

describe('namesakes with one key', () => {
  const named = (name, facts) => fail(name, { name, key: 'heats', ...facts })
  const namesOf = (...jobs) => apartByName(problemOf(jobs)).map(({ test, last }) => `${test} ${last.failure.message}`)
  test("are listed under the log's names", () =>
    expect(
      namesOf(job([named('a'), named('b'), named('b', { failure: { kind: 'failure', message: 'again' } })]))
    ).toEqual(['a a', 'b again']))
  test('may be one or two', () => {
    expect(namesOf(job([named('a')]))).toEqual(['a a'])
    expect(namesOf(job([named('a'), named('b')]))).toEqual(['a a', 'b b'])
  })
  test('stay together in a report', () =>
    expect(namesOf(job([named('a', inReport), named('b', inReport)]))).toEqual(['b b']))
  test("go by the log's spelling, and by the last attempt", () => {
    expect(namesOf(job([named('a', inReport)]), job([named('b')]), job([named('c')]))).toEqual(['b c'])
  })
})
