import { testsLeftOut, testsWithoutFixture } from '../../../src/judge/work/tests.ts'
import { failedTestsOf, failure, greenJob, program, redJob, scriptStep } from '../../support/job-facts.js'

const gtest = (tests, facts) => program(tests, { harness: 'gtest', ...facts })
const mocha = (tests, facts) => program(tests, { harness: 'mocha', ...facts })
const REPORT = { origin: 'report' }
const NO_BAIL = 'remove `--bail`'
const NO_FAIL_FAST = 'drop `--gtest_fail_fast`'
const skipped = (name, remedy) => [{ name, state: 'skipped', remedy }]
const rest = remedy => skipped('the tests after it', remedy)

function leftOut(programs, { onBase, ...facts } = {}) {
  const execution = redJob({ programs, ...facts })
  return testsLeftOut(execution, failedTestsOf(execution), onBase && greenJob({ programs: onBase }))
}

test.each([
  ['a program that got to its end leaves nothing out', [gtest('a:failed b')], []],
  ['announced tests are counted', [gtest('a:failed', { unrun: 1 })], skipped('1 other test', NO_FAIL_FAST)],
  [
    'those of several programs add up',
    [mocha('a'), gtest('b:failed', { unrun: 2 }), gtest('c', { unrun: 3 })],
    skipped('5 other tests', NO_FAIL_FAST)
  ],
  ['no option helps after a crash', [gtest('a:crash', { unrun: 2, finished: false })], skipped('2 other tests')],
  ['a report does not say why it lacks tests', [gtest('a:failed', { unrun: 2, ...REPORT })], skipped('2 other tests')],
  ['the tool says that it stopped', [mocha('a'), gtest('b:failed', { stoppedEarly: true })], rest(NO_FAIL_FAST)],
  ['its report says so', [gtest('a:failed', { stoppedEarly: true, ...REPORT })], rest(NO_FAIL_FAST)],
  ['its output has no closing line', [gtest('a:failed', { finished: false })], rest()],
  ['a report needs no closing line', [gtest('a:failed', { finished: false, ...REPORT })], []],
  ['the last announced test crashed', [gtest('a b:crash', { finished: false })], []],
  ['a test crashed, and the tool announces no count', [mocha('a:crash', { finished: false })], rest()],
  ["the crash was another program's", [gtest('a:crash', { finished: false }), gtest('b', { finished: false })], rest()]
])('%s', (_, programs, expected) => {
  expect(leftOut(programs)).toEqual(expected)
})

test("a step's own crash leaves out no test of a program that finished", () => {
  const execution = redJob({ programs: [mocha('a')] })
  const crash = { execution, failure: failure({ kind: 'crash' }) }
  expect(testsLeftOut(execution, [crash], greenJob({ programs: [mocha('a b')] }))).toEqual([])
})

describe('an option that stops a tool at its first failure', () => {
  const failed = (script, facts) => scriptStep(script, { failed: true, ...facts })

  test.each([
    ['in the script', [failed('cd app\nmocha --bail')], rest(NO_BAIL)],
    ['before a comment', [failed('mocha --bail # saves time')], rest(NO_BAIL)],
    ['in a package script', [failed('npm test', { packageScripts: [{ text: 'mocha --bail' }] })], rest(NO_BAIL)],
    ['in a comment', [failed('# mocha --bail\nmocha')], []],
    ['in an indented comment', [failed('  # mocha --bail\nmocha')], []],
    ['undone by a later option', [failed('mocha --bail --no-bail')], []],
    ['after the option that would undo it', [failed('mocha --no-bail --bail')], rest(NO_BAIL)],
    ['before an option that undoes another', [failed('mocha --bail --no-color')], rest(NO_BAIL)],
    ['in a step that passed', [scriptStep('mocha --bail'), failed('mocha')], []],
    ['absent from an action', [{ title: 'shop/test@v1', failed: true }], []]
  ])('%s', (_, loggedSteps, expected) => {
    expect(leftOut([mocha('a:failed')], { loggedSteps })).toEqual(expected)
  })

  test('of another tool than the one that failed', () => {
    expect(leftOut([mocha('a'), gtest('b:failed')], { loggedSteps: [failed('mocha --bail')] })).toEqual([])
  })
})

describe('compared with the last green run', () => {
  const missing = name => skipped(name, NO_BAIL)

  test.each([
    ['the tests that followed the failure are missing', [mocha('a b:failed')], [mocha('a b c d')], '2 other tests'],
    ['the last of two failures counts', [mocha('a:failed b:failed')], [mocha('a b c')], '1 other test'],
    ['tests that skip there do not count', [mocha('a:failed')], [mocha('a b:skipped c')], '1 other test'],
    [
      "another program's tests do not count",
      [mocha('a:failed')],
      [mocha('x'), mocha('a b'), mocha('y')],
      '1 other test'
    ],
    ['another program ran afterwards', [mocha('a:failed'), mocha('x')], [mocha('a b'), mocha('x')], '1 other test'],
    ['two programs stopped', [mocha('a:failed'), mocha('x:failed')], [mocha('a b'), mocha('x y')], '2 other tests'],
    ['a report names no passes', [mocha('a:failed', { namesPasses: false, ...REPORT })], [mocha('a b')], '1 other test']
  ])('%s', (_, programs, onBase, name) => {
    expect(leftOut(programs, { onBase })).toEqual(missing(name))
  })

  test.each([
    ['the failure is the last test there too', [mocha('a b:failed')], [mocha('a b')]],
    ['a test ran after the failure, so the missing one was removed', [mocha('a:failed c')], [mocha('a b')]],
    ['a later test ran first, so the order differs', [mocha('b a:failed')], [mocha('a b c')]],
    ['the failed test is new', [mocha('a:failed')], [mocha('b c')]],
    ['a quiet console always ends with a failure', [mocha('a:failed', { namesPasses: false })], [mocha('a b')]],
    ['the tool announced its count, and none is left', [gtest('a:failed')], [gtest('a b')]]
  ])('nothing is missing if %s', (_, programs, onBase) => {
    expect(leftOut(programs, { onBase })).toEqual([])
  })

  const quiet = (tests, unnamedPasses, facts) => mocha(tests, { namesPasses: false, unnamedPasses, ...facts })
  const stopped = (tests, passes) => quiet(tests, passes, { endsAtFailure: true })

  test.each([
    ['has fewer results', [stopped('a:failed', 2)], [quiet('', 10)], missing('7 other tests')],
    ['has as many', [stopped('a:failed', 9)], [quiet('', 10)], []],
    ['counts each skip once', [stopped('s:skipped a:failed', 2)], [quiet('', 10)], missing('6 other tests')],
    [
      'is compared only with the same tool in the same scope',
      [stopped('a:failed', 2)],
      [quiet('x y', 2), quiet('z', 50, { scope: 'other' }), gtest('w')],
      missing('1 other test')
    ],
    [
      'with new tests does not make up for another program',
      [stopped('a:failed', 20), gtest('x:failed', REPORT)],
      [quiet('', 10), gtest('x y')],
      missing('1 other test')
    ]
  ])('a quiet program that ends at its failure %s', (_, programs, onBase, expected) => {
    expect(leftOut(programs, { onBase })).toEqual(expected)
  })
})

describe('tests that skip after `run` resumed them', () => {
  const resumed = tests => program(tests, { mayLackFixture: true })
  const doubt =
    'The command may have cleaned up their fixture before `run` resumed them, and no green run of the base skips them.'

  test.each([
    ['are doubted with no base', [resumed('a:skipped b:skipped c')], undefined, '2 skipped tests'],
    ['are doubted if they pass on the base', [resumed('a:skipped')], 'a', '1 skipped test'],
    ['are fine if they skip there too', [resumed('a:skipped')], 'a:skipped', undefined],
    ['are counted without those', [resumed('a:skipped b:skipped')], 'a:skipped b', '1 skipped test'],
    ['are not offset by a usual skip that now passes', [resumed('a b:skipped')], 'a:skipped b', '1 skipped test'],
    ['or by one of the first run', [program('a:skipped'), resumed('b:skipped')], 'a:skipped b', '1 skipped test'],
    ['are not those of the first run', [program('a:skipped'), resumed('b')], undefined, undefined]
  ])('%s', (_, programs, onBase, name) => {
    const nodes = testsWithoutFixture(redJob({ programs }), onBase && greenJob({ programs: [program(onBase)] }))
    expect(nodes).toEqual(name ? [{ name, state: 'unknown', doubt }] : [])
  })
})
