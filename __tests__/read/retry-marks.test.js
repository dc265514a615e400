// What the retries of `flake-triage run` mean for the results before them.
import { dropPasses, noteRetries, passedAlone, withoutPassesOf } from '../../src/read/marks/retries.ts'
import { ctest, gtest, watched } from '../support/watched.js'

const ALONE = { kind: 'alone', test: 'Kiln.B' }
const AGAIN = { kind: 'again' }

/** `session` holds further facts of the part's last session. */
function part(lines, opening, exitCode = 0, session = {}) {
  const { output } = watched(lines, { exitCode }).watcher
  Object.assign(output.sessions.at(-1) ?? {}, session)
  return { opening, exitCode, output, reports: [] }
}

const resultsOf = attempts => attempts.map(({ name, status }) => `${name} ${status}`)

test.each([
  ['passed', part(gtest('B'), ALONE), true],
  ['passed beside a skip', part([...gtest('A?'), ...gtest('B')], ALONE), true],
  ['counted a pass', part([...gtest('A?'), ...gtest('B?')], ALONE, 0, { unnamedPasses: 1 }), true],
  ['is the first run', part(gtest('B')), false],
  ['is a whole retry', part(gtest('B'), AGAIN), false],
  ['failed at its exit', part(gtest('B'), ALONE, 1), false],
  ['skipped the test', part(gtest('B?'), ALONE), false],
  ['shows a failure', part(gtest('A! B'), ALONE, 0, { passed: true }), false],
  ...[{ passed: false }, { finished: false }, { unrun: 1 }, { stoppedEarly: true }].map(session => [
    `has a program with ${JSON.stringify(session)}`,
    part([...gtest('A'), ...gtest('B')], ALONE, 0, session),
    false
  ])
])('whether a part that %s is a pass alone', (_, tried, expected) => expect(passedAlone(tried)).toBe(expected))

describe('a pass alone', () => {
  const failed = (cases, opening) => part(gtest(cases), opening, 1)

  /** For each part, the failures on which the pass is noted. */
  function noted(...parts) {
    noteRetries(parts, true)
    const isNoted = ({ failure }) => failure?.passedAlone && failure.message === 'the glaze cracked'
    return parts.map(({ output }) => output.testAttempts.filter(isNoted).map(({ name }) => name))
  }

  test("is noted on that test's earlier failures", () => {
    const parts = [
      failed('A! B!'),
      failed('A!', { ...ALONE, test: 'Kiln.A' }),
      part(gtest('B'), ALONE),
      failed('B!', AGAIN)
    ]
    expect(noted(...parts)).toEqual([['Kiln.B'], [], [], []])
  })

  test('is not noted if the test skipped or also failed alone, or failed in another entry', () => {
    expect(noted(failed('B!'), part(gtest('B?'), ALONE)).flat()).toEqual([])
    expect(noted(failed('B!'), failed('B!', ALONE), part(gtest('B'), ALONE)).flat()).toEqual([])
    expect(noted(failed('B!'), part(gtest('B'), { ...ALONE, entry: 'oven' })).flat()).toEqual([])
  })
})

test('the later passes of a test that hung are left out, in its own scope', () => {
  const runs = [part(gtest('B A B! C B B!')), part(ctest(['oven', 'Passed', gtest('B')]))]
  const attempts = runs.flatMap(({ output }) => output.testAttempts)
  expect(withoutPassesOf([attempts[2]], attempts)).toEqual(attempts.toSpliced(4, 1))
})

test('a retry that does not count keeps only its failures, and counts no pass', () => {
  const { output } = part([...gtest('A'), ...gtest('B! C D?')], AGAIN, 1, { namesPasses: false, unnamedPasses: 3 })
  dropPasses(output)
  expect(resultsOf(output.testAttempts)).toEqual(['Kiln.B failed'])
  expect(output.sessions).toMatchObject([{ passed: false, namesPasses: true, unnamedPasses: 0 }])
})

describe('the failed cases of an entry', () => {
  const STOPPED = { finished: false, unrun: 2, unnamedPasses: 3, stoppedEarly: true }

  function afterRetry(lines, opening = AGAIN) {
    const parts = [part(ctest(['kiln', 'Failed', gtest('A B!')]), undefined, 8, STOPPED), part(lines, opening)]
    noteRetries([...parts, part(ctest(['kiln', 'Failed', gtest('C!')]), ALONE, 8)], true)
    return parts[1].output
  }

  test('pass with an entry that prints nothing', () => {
    const { testAttempts, sessions } = afterRetry(ctest(['kiln', 'Passed']))
    const whole = { entry: 'kiln', finished: true, passed: true, unrun: 0, unnamedPasses: 0, stoppedEarly: false }
    expect(testAttempts).toMatchObject([{ name: 'kiln' }, { key: 'Kiln.B', status: 'passed', session: whole }])
    expect(sessions.at(-1)).toBe(testAttempts[1].session)
  })

  test.each([
    ['it fails', ctest(['kiln', 'Failed']), AGAIN],
    ['it prints other cases', ctest(['kiln', 'Passed', gtest('A')]), AGAIN],
    ['another entry passes', ctest(['oven', 'Passed']), AGAIN],
    ['a test of the same name passes', gtest('A').map(line => line.replace('Kiln.A', 'kiln')), AGAIN],
    ['it passes outside a retry', ctest(['kiln', 'Passed']), { kind: 'resuming' }]
  ])('do not pass if %s', (_, lines, opening) => {
    expect(resultsOf(afterRetry(lines, opening).testAttempts)).not.toContain('Kiln.B passed')
  })
})

describe('a program that stopped early', () => {
  const STOPPED = { finished: false, unrun: 2, stoppedEarly: true, unnamedPasses: 3 }
  const RECOUNTED = { ...STOPPED, unnamedPasses: 0 }
  const WHOLE = { finished: true, unrun: 0, stoppedEarly: false, unnamedPasses: 0 }
  const retried = (session, exitCode = 0) => part(gtest('A B'), AGAIN, exitCode, session)

  test.each([
    ['passed whole', retried(), true, WHOLE],
    ['passed in one of two starts', part([...gtest('A!'), ...gtest('A B')], AGAIN), true, WHOLE],
    ['passed in a step that failed', retried(), false, RECOUNTED],
    ['passed in a command that failed', retried({}, 1), true, RECOUNTED],
    ['failed', retried({ passed: false }), true, RECOUNTED],
    ['stopped early too', retried({ stoppedEarly: true }), true, STOPPED],
    ['ran another tool', retried({ harness: 'catch2' }), true, STOPPED],
    ['ran another entry', retried({ entry: 'oven' }), true, STOPPED],
    ['had another filter', retried({ filter: 'Kiln.*' }), true, STOPPED]
  ])('after a retry that %s', (_, retry, mayHavePassed, expected) => {
    const first = part(gtest('A B!'), undefined, 1, STOPPED)
    noteRetries([first, retry], mayHavePassed)
    expect(first.output.sessions).toMatchObject([expected])
  })

  test('is not settled by a retry that came before it', () => {
    const last = part(gtest('A B!'), ALONE, 1, STOPPED)
    noteRetries([retried(), last], true)
    expect(last.output.sessions).toMatchObject([STOPPED])
  })
})
