// Which failures a retry may clear.
import { isExitCodeExplained, whyNeverCleared } from '../../../src/live/retry/clearable.ts'
import { RetryClues } from '../../../src/live/retry/clues.ts'
import { crashedGtest, ctest, failuresOf, gtest, watched } from '../../support/watched.js'

const FAILED = gtest('A B!')
const NEITHER = 'Kiln.B neither failed a check nor crashed by itself'
const BESIDES = 'something failed besides the tests that are named'

/** A run in which Kiln.B failed, with these facts of its failure and its session. */
function failing(failure, exitCode = 1, session = {}, lines = FAILED) {
  const run = watched(lines, { exitCode })
  const [attempt] = failuresOf(run)
  Object.assign(attempt.failure, failure)
  Object.assign(attempt.session, session)
  return run
}

describe('a named test', () => {
  test.each([
    [{}, 1, undefined],
    [{ message: '' }, 1, undefined],
    [{ kind: 'timeout' }, 1, 'Kiln.B ran into a time limit'],
    [{ message: 'Test timed out in 5000ms.' }, 1, 'Kiln.B ran into a time limit'],
    [{ kind: 'not-started' }, 1, NEITHER],
    [{ kind: 'crash' }, 139, undefined],
    [{ kind: 'crash' }, 137, NEITHER],
    [{ kind: 'crash', message: 'Segmentation fault' }, 1, undefined],
    [{ kind: 'crash', excerpt: 'panic: nil map' }, 1, undefined],
    [{ kind: 'crash', excerpt: 'do not panic: all is well' }, 1, NEITHER],
    [{ kind: 'crash', excerpt: 'the watchdog gave up' }, 134, NEITHER]
  ])('with the failure %j and the exit code %i: %s', (failure, exitCode, why) => {
    expect(whyNeverCleared(failing(failure, exitCode))).toBe(why)
  })
})

describe('an entry of ctest', () => {
  const HIDDEN = 'the output of kiln is not shown'
  const entry = (result, lines) => ctest(['other', 'Passed', gtest('A')], ['kiln', result, lines])

  test.each([
    ['shows its output', { command: 'ctest -V' }, entry('Failed'), undefined],
    ['hides its output', { command: 'ctest' }, entry('Failed'), HIDDEN],
    ['is shown by a runner in a script', { processes: ['./ci.sh', ['ctest -V']] }, entry('Failed'), undefined],
    ['has a message', { command: './ci.sh' }, entry('Failed', ['error: the glaze cracked']), undefined],
    ['crashed unseen', { command: 'ctest' }, entry('Exception: SegFault', ['error: the glaze cracked']), HIDDEN],
    ['has a failed case', { command: 'ctest -V' }, entry('Failed', FAILED), undefined],
    [
      'has only cases that pass',
      { command: 'ctest -V' },
      entry('Failed', gtest('A')),
      'no test explains why kiln failed'
    ]
  ])('that %s', (_, facts, lines, why) => expect(whyNeverCleared(watched(lines, { exitCode: 8, ...facts }))).toBe(why))
})

describe('a run', () => {
  const LEAK = 'terminate called without an active exception'
  const overflowed = run => ((run.watcher.overflowed = true), run)

  test.each([
    ['that passed', watched(gtest('A B'), { exitCode: 0 }), undefined],
    ['that is too long', overflowed(watched(FAILED)), 'the output is too long to be read whole'],
    ['with a report', watched(['WARNING: DATA RACE', ...FAILED]), 'a sanitizer reported a fault'],
    ['with a time limit', watched(['+++ Timeout +++', ...FAILED]), 'a time limit ended some tests'],
    ['with another exit code', watched(FAILED, { exitCode: 7 }), 'no test explains the exit code 7'],
    ['with no failed test', watched(gtest('A B')), 'no test explains the exit code 1'],
    ['that counts more failures than it names', failing({}, 1, { unnamedFailures: 1 }), BESIDES],
    ['with a program that did not finish', failing({}, 1, { finished: false }, [...gtest('C'), ...FAILED]), BESIDES],
    ['with a fatal error after its tests', watched([...FAILED, LEAK]), BESIDES],
    ['that a crash cut short', watched([...crashedGtest('A B'), LEAK], { exitCode: 134 }), undefined]
  ])('%s', (_, run, why) => expect(whyNeverCleared(run)).toBe(why))
})

test.each([
  [1, 'gtest', {}, true],
  [2, 'gtest', {}, false],
  [8, 'ctest', {}, true],
  [8, 'gtest', {}, false],
  [101, 'cargo', {}, true],
  [139, 'gtest', {}, false],
  [139, 'gtest', { kind: 'crash' }, true],
  [7, 'gtest', { kind: 'crash' }, false],
  [123, 'catch2', {}, true],
  [124, 'catch2', {}, false]
])('the exit code %i after a test of %s with the failure %j is explained: %s', (code, harness, failure, expected) => {
  expect(isExitCodeExplained(failing(failure, code, { harness }))).toBe(expected)
})

test.each([
  [2, { command: 'make check' }, true],
  [2, { processes: ['./ci.sh', ['/usr/bin/gmake check']] }, true],
  [2, { command: 'cmake --build .' }, false],
  [2, { command: './make.sh' }, false],
  [3, { command: 'make check' }, false]
])("the exit code %i of %j is make's for a failed test: %s", (exitCode, facts, expected) => {
  expect(isExitCodeExplained(watched(FAILED, { exitCode, ...facts }))).toBe(expected)
})

test('one failed test is enough to explain an exit code, and an entry has no failure beside its cases', () => {
  const run = exitCode => watched(ctest(['kiln', 'Failed', FAILED]), { exitCode })
  expect([8, 139].map(run).map(isExitCodeExplained)).toEqual([true, false])
})

describe('the clues in a line', () => {
  function cluesIn(...lines) {
    const clues = new RetryClues()
    for (const line of [...lines, 'an ordinary line']) clues.read(line)
    return clues
  }

  test.each([
    ['==7==ERROR: AddressSanitizer: heap-use-after-free', true],
    ['kiln.cpp:17: runtime error: signed integer overflow', true],
    ['==7== ERROR SUMMARY: 2 errors from 2 contexts', true],
    ['==7== ERROR SUMMARY: 0 errors from 0 contexts', false],
    ['[ RUN      ] AddressSanitizerTest.Loads', false],
    ['panic: runtime error: index out of range', false]
  ])('%s is a report of a sanitizer: %s', (line, expected) => expect(cluesIn(line).sawSanitizer).toBe(expected))

  test.each([
    ['+++++ Timeout +++++', true],
    ['1/1 Test #1: kiln ...***Timeout 3.00 sec', true],
    ['panic: test timed out after 10m0s', true],
    ['Timeout (0:00:02)!', true],
    ['Timeout (10:00:02.500000)!', true],
    ['+ Timeout +++', false],
    ['+++ Timeout +', false],
    ['*Timeout', false]
  ])('%s tells of a time limit: %s', (line, expected) => expect(cluesIn(line).sawTimeLimit).toBe(expected))

  test('seeds are noted in the words of any tool, up to a thousand', () => {
    const lines = ['Seed: 12', 'seeded to: 34', 'with a seed of 56 .', '-test.shuffle 78', 'seed="90"', 'seeds 1']
    expect([...cluesIn(...lines).seeds]).toEqual(['12', '34', '56', '78', '90'])
    expect(cluesIn(...Array.from({ length: 1001 }, (_, seed) => `seed ${seed}`)).seeds.size).toBe(1000)
  })

  test('entries are noted in the order of their starts', () => {
    const lines = ['      Start  12: oven door ', 'Start 1: kiln', '1: Start 2: printed by a test']
    expect([...cluesIn(...lines).entries]).toEqual(['oven door', 'kiln'])
  })
})
