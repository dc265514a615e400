// The scenes come from pytest 9; scripts/record-consoles.sh makes them. Other output is written after the plug-ins' forms.
import { triageText, verdicts } from '../support/triage.js'
import { outcomeOnBase } from './on-base.js'
import { failedNames, failuresOf, jobLog, scene, stepOf } from './scenes.js'

const of = name => scene(`pytest/${name}`, 'pytest')
const read = name => stepOf(of(name))
const SUBTESTS = ['test_subtests.py::TestCart::test_sums', 'test_subtests.py::test_rounds']
const START = '===== test session starts ====='

describe('subtests', () => {
  test.each(['subtests', 'subtests-verbose', 'subtests-quiet', 'subtests-xdist', 'subtests-no-summary'])(
    'in %s, each test with a failed subtest fails once',
    async name => {
      const step = await read(name)
      const failures = failuresOf(step).map(({ name, failure }) => [name, failure.message.split('\n')[0]])
      expect(failures.sort()).toEqual([
        [SUBTESTS[0], 'AssertionError: True is not false : the sum is wrong'],
        [SUBTESTS[1], 'AssertionError: the price is wrong']
      ])
      expect(step.sessions).toMatchObject([{ finished: true, passed: false, unrun: 0 }])
      expect(step.sessions[0].unnamedFailures).toBeUndefined()
    }
  )

  test.each([
    ['subtests', 'excused'],
    ['subtests-other', 'blocking'],
    ['subtests-more', 'blocking']
  ])('%s beside the old failure is %s', async (name, outcome) => {
    expect(await outcomeOnBase(of('subtests'), of(name))).toBe(outcome)
  })

  test('a quiet re-run that passes clears them', async () => {
    const report = await triageText(of('subtests'), of('subtests-pass'))
    expect(verdicts(report)).toEqual(SUBTESTS.map(name => `flaky ${name} (passes now)`))
  })
})

test.each([
  ['subtests-bail', { stoppedEarly: true }],
  ['tear-down-bail', { stoppedEarly: true }],
  ['errors-counted', { unnamedFailures: 2 }],
  ['plugin-word', { passed: false, unnamedFailures: 1 }],
  ['plugin-stop', { passed: false, stoppedEarly: true, unrun: 2 }],
  ['plugin-drop', { finished: true, unrun: 0 }],
  ['very-quiet', { finished: true, passed: true, unnamedPasses: 1 }],
  ['listed', { finished: true, passed: false, unrun: 0 }]
])('the session of %s says so', async (name, expected) => {
  expect((await read(name)).sessions).toMatchObject([expected])
})

test("a plug-in's own word for a result is a failure", async () => {
  expect(failedNames(await read('plugin-word-verbose'))).toEqual(['test_subtests.py::test_opens'])
})

test('only a failure in a fixture is marked as in set-up, and what a test prints ends nothing', async () => {
  const { sessions, ...step } = await read('fixtures')
  expect(failuresOf(step).map(({ name, failure }) => [name.split('::')[1], failure.message, failure.inSetUp])).toEqual([
    ['test_sums', 'assert 95 == 90', undefined],
    ['test_rounds', 'assert 1.5 == 2', undefined],
    ['test_loads', 'ConnectionError: no database', true],
    ['test_pays', 'OSError: the drawer is stuck', undefined]
  ])
  expect(sessions).toHaveLength(1)
})

test('a session that a test runs does not break off the one around it', async () => {
  const step = await read('nested')
  expect(step.sessions.filter(({ finished, unrun }) => !finished || unrun > 0)).toEqual([])
  expect(failedNames(step)).toEqual([])
})

test('a session that crashed stays unfinished when the next one passes', async () => {
  const log = `${START}\ncollected 2 items\nk.py .\n${START}\ncollected 1 item\nj.py . [100%]\n=== 1 passed in 0.1s ===`
  expect((await stepOf(log)).sessions.map(({ finished }) => finished)).toEqual([false, true])
})

test('a message that pytest cut short is the same as no other', async () => {
  expect(failuresOf(await read('cut-summary'))[0].failure.excerpt).toContain('ConnectionError: no ...')
  expect(await outcomeOnBase(of('cut-summary'), of('cut-summary'))).toBe('blocking')
})

test("pytest-pretty's list of counts closes a session", async () => {
  const log = `${START}\ncollected 3 items\nk.py ..s [100%]\nResults (0.12s):\n         2 passed\n         1 skipped`
  expect((await stepOf(log)).sessions).toMatchObject([{ finished: true, passed: true, unnamedPasses: 2, skipped: 1 }])
})

test('a file that does not load leaves tests out, even if the others run', async () => {
  const log = `${START}\ncollected 1 item / 1 error\nk.py . [100%]\n=== short test summary info ===\nERROR j.py - KeyError: 1\n=== 1 passed, 1 error in 0.1s ===`
  expect((await stepOf(log)).sessions).toMatchObject([{ stoppedEarly: true }])
})

// The simulated log has a second between any two lines.
test.each([
  [2, 'timeout'],
  [60, 'crash']
])('a worker that is gone 2 s after its last result, under a limit of %d s, is a %s', async (limit, kind) => {
  const output = [
    ...[START, `timeout: ${limit}.0s`, 'timeout method: thread', 'scheduling tests via LoadScheduling'],
    ...['[gw0] [ 50%] PASSED k.py::test_a', '[gw0] node down: Not properly terminated'],
    ...['[gw0] [100%] FAILED k.py::test_b', '=== short test summary info ==='],
    ...["FAILED k.py::test_b - worker 'gw0' crashed while running 'k.py::test_b'", '=== 1 failed, 1 passed in 3s ===']
  ]
  expect(failuresOf(await stepOf(jobLog(output.join('\n'), 1)))).toMatchObject([{ failure: { kind } }])
})

test.each([
  [['RERUN', 'ERROR', 'PASSED'], 'flaky'],
  [['RERUN', 'PASSED', 'ERROR'], 'regression']
])('the results %j of one test are %s', async (words, verdict) => {
  const output = [
    ...[START, ...words.map(word => `k.py::test_a ${word} [100%]`), '=== short test summary info ==='],
    ...['ERROR k.py::test_a - OSError: the drawer is stuck', '=== 1 passed, 1 error, 1 rerun in 1s ===']
  ]
  expect(verdicts(await triageText(jobLog(output.join('\n'), 1)))).toEqual([`${verdict} k.py::test_a`])
})
