import { unfinishedProgram } from '../../../src/judge/accounting/unfinished.ts'
import { greenJob, program } from '../../support/job-facts.js'

const doubtAbout = (...programs) => unfinishedProgram(greenJob({ programs }))
const cut = (tests, facts) => program(tests, { finished: false, ...facts })
const quiet = facts => program('', { namesPasses: false, ...facts })
const ctest = tests => program(tests, { harness: 'ctest' })
const NO_CLOSING_LINE = 'never printed its closing line'

test.each([
  ['lacks results', program('a b c', { unrun: 2 }), 'pytest', 'gave no result for 2 tests that it had announced'],
  ['stopped early', program('a b c', { stoppedEarly: true }), 'pytest', 'stopped before its last test'],
  ['has no closing line', cut('a b c'), 'pytest', NO_CLOSING_LINE],
  ['has none in the report of its entry', cut('a b c', { origin: 'report', entry: 'cart' }), 'cart', NO_CLOSING_LINE]
])('a green job is doubted if a program %s', (_, unfinished, place, missing) => {
  expect(doubtAbout(program('x'), unfinished)).toEqual({
    reason: `The job is green, but pytest in \`${place}\` ${missing}. Exit code 0 does not show that its tests ran and passed.`,
    nextStep:
      'Find what ended the program, such as a test that calls `exit`, and run all of its tests with their whole output in the log.',
    failure: {
      kind: 'failure',
      message: `pytest in \`${place}\` ${missing}.\nIts last result was for c.`,
      excerpt: ''
    },
    groupBy: `unfinished pytest ${place}`
  })
})

test('a program with no step and no result is named by its tool', () => {
  expect(doubtAbout(cut('', { source: '' })).failure.message).toBe('pytest never printed its closing line.')
})

test.each([
  ['it finished', [program('a')]],
  ['it is a report, which has no closing line', [cut('a', { origin: 'report' })]],
  ['its tests ran again', [cut('a b'), program('a b c')]],
  ['those that it had announced ran too', [cut('a', { unrun: 2 }), program('a b c')]],
  ['a test that never started is counted once', [cut('a b:not-started', { unrun: 1 }), program('a b')]],
  [
    'they ran again in two files',
    [cut('a b'), program('a', { scope: 'pytest\na' }), program('b', { scope: 'pytest\nb' })]
  ],
  ['they ran again in another step', [cut('a'), program('a', { source: 'retry', scope: 'retry' })]],
  ['it failed, and a quiet run has as many results', [cut('a b:failed'), quiet({ unnamedPasses: 1, skipped: 1 })]],
  ['it counted a failure, and a quiet run follows', [cut('', { unnamedFailures: 1 }), program('a')]],
  [
    'it failed, and a later run does not count its passes',
    [cut('a b:failed'), quiet(), quiet({ passesUncounted: true })]
  ],
  ['one of its files failed, and it ran again', [program('a:failed', { scope: 'pytest\na' }), cut(''), program('a')]],
  ['its entry failed and then passed', [cut('a:crash', { entry: 'cart' }), ctest('cart:failed cart:failed cart')]],
  ['its entry failed before any test and then passed', [cut('', { entry: 'cart' }), ctest('cart:failed cart')]]
])('a program is not doubted if %s', (_, programs) => {
  expect(doubtAbout(...programs)).toBeUndefined()
})

test.each([
  ['the whole run came before it', [program('a'), cut('a')]],
  ['the later run is of another tool', [cut('a'), program('a', { harness: 'unittest' })]],
  ['the later run is of another entry', [cut('a', { entry: 'cart' }), program('a', { entry: 'label' })]],
  ['the later run has another filter', [cut('a'), program('a', { filter: 'a' })]],
  ['the later run is in another scope of the step', [cut('a', { scope: 'py3' }), program('a', { scope: 'py2' })]],
  ['the later run did not finish either', [cut('a'), cut('a', { origin: 'report', stoppedEarly: true })]],
  ['the later run lacks one of its tests', [cut('a b:failed'), program('a c')]],
  ['the later run lacks the tests that it had announced', [cut('a', { unrun: 2 }), program('a b')]],
  ['the later run lacks the passes that it had counted', [cut('a', { unnamedPasses: 2 }), program('a b')]],
  ['a quiet run has fewer results', [cut('a b:failed'), quiet({ unnamedPasses: 1 })]],
  ['the skips of a later run are counted once', [cut('a', { unrun: 2 }), program('a b:skipped')]],
  ['it failed, and nothing ran later', [cut('', { unnamedFailures: 1 })]],
  ['it did not fail, so a quiet run may be the next program', [cut('a'), quiet({ unnamedPasses: 5 })]],
  ['it named no test and did not fail', [cut(''), program('a')]],
  ['only another program failed', [program('x:failed', { scope: 'pytest 2' }), cut(''), program('a')]],
  ['only another tool failed', [program('x:failed', { harness: 'tap', scope: 'pytest\nx' }), cut(''), program('a')]],
  ['its entry never failed', [cut('a:failed', { entry: 'cart' }), ctest('cart')]],
  ['its entry failed last', [cut('a:crash', { entry: 'cart' }), ctest('cart cart:failed')]],
  ['it is the run of its entry that passed', [cut('a', { entry: 'cart' }), ctest('cart:failed cart')]],
  ['another entry passed later', [cut('a:crash', { entry: 'cart' }), ctest('label:failed label')]],
  ["a test only has its entry's name", [cut('a:crash', { entry: 'cart' }), program('cart:failed cart')]]
])('a program is doubted if %s', (_, programs) => {
  const { session } = programs.find(({ session }) => !session.finished)
  expect(doubtAbout(...programs)?.reason).toContain(`pytest in \`${session.entry ?? 'pytest'}\``)
})

test('of two unfinished runs, the first is the one to report', () => {
  expect(doubtAbout(cut('a'), cut('a b')).failure.message).toContain('Its last result was for a.')
})
