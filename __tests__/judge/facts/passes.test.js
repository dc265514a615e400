// Which pass clears a failure: within one job, and in a later attempt of it.
import {
  failedKeys,
  hasCause,
  isLogMissing,
  isUnread,
  mayHideFailures,
  Observer
} from '../../../src/judge/facts/observe.ts'
import { cause, greenJob, program, redJob } from '../../support/job-facts.js'

const observer = () => new Observer(new Set(['t']))
const red = (...programs) => redJob({ programs })
const green = (...programs) => greenJob({ programs })
const quiet = (unnamedPasses, facts, tests = '') => program(tests, { namesPasses: false, unnamedPasses, ...facts })
const ctest = tests => program(tests, { harness: 'ctest', scope: 'ctest' })
const inEntry = (tests, entry, facts) => program(tests, { harness: 'gtest', scope: entry, entry, ...facts })

const STANDS = { passed: false, standing: true }
const CLEARED = { passed: true, standing: false }

describe('within one job', () => {
  const failed = facts => program('t:failed', facts)
  const passed = facts => program('t', facts)
  const repeated = tests => program(tests, { repeated: true })
  const elsewhere = facts => ({ scope: 'other', ...facts })

  test.each([
    ['a pass', green(passed()), { ...CLEARED, failedAttempts: 0 }],
    ['a skip', green(program('t:skipped')), { passed: false, standing: false }],
    ['a pass in a red job', red(passed()), { ...CLEARED, failures: [] }],
    ['a failure', red(failed()), { ...STANDS, failedAttempts: 1 }],
    ['a failure in a green job', green(failed()), STANDS],
    ['two failures', red(failed(), failed()), { ...STANDS, failedAttempts: 2 }],
    ['failures and then a pass', red(failed(), failed(), passed()), { ...CLEARED, failedAttempts: 2 }],
    ['a pass and then a failure', red(passed(), failed()), { ...STANDS, failedAttempts: 1 }],
    ['a failure and then a skip', green(failed(), program('t:skipped')), STANDS],
    ['a pass under another tool', red(failed(), passed({ harness: 'gtest' })), STANDS],
    ['a narrower pass in a red job', red(program('a t:failed'), passed()), STANDS],
    ['a narrower pass that the job accepted', green(program('a t:failed'), passed()), CLEARED],
    ['a namesake that passes in a red job', red(failed(), passed(elsewhere())), STANDS],
    ['a pass in another scope that the job accepted', green(failed(), passed(elsewhere())), CLEARED],
    ['one pass in its scope and one outside', green(passed(), failed(), passed(elsewhere())), CLEARED],
    ['an earlier pass in a green job', green(passed(), failed()), STANDS],
    ['a pass in another stage', green(failed({ stage: 'a' }), passed(elsewhere({ stage: 'b' }))), STANDS],
    ['a pass in the same stage', green(failed({ stage: 'a' }), passed(elsewhere({ stage: 'a' }))), CLEARED],
    ['a pass in no known stage', green(failed({ stage: 'a' }), passed(elsewhere())), CLEARED],
    ['a failure in no known stage', green(failed(), passed(elsewhere({ stage: 'a' }))), CLEARED],
    ['a namesake that passes first', red(passed(elsewhere()), failed(), passed()), CLEARED],
    [
      'one of two failing namesakes passes',
      red(failed(), passed(), failed(elsewhere()), failed(elsewhere())),
      { ...STANDS, failedAttempts: 2 }
    ],
    ['a namesake fails more often', red(failed(), failed(elsewhere()), failed(elsewhere())), { failedAttempts: 2 }],
    ['a later round that passes', red(repeated('t:failed t')), { passed: true, standing: true }],
    ['a later round that passes in a green job', green(repeated('t:failed t')), CLEARED],
    ['an earlier round that passes', green(repeated('t t:failed')), { passed: true, standing: true }],
    ['rounds that all fail', red(repeated('t:failed t:failed')), STANDS],
    ['rounds and then a plain pass', red(repeated('t:failed'), passed()), { passed: true, standing: true }],
    ['a quiet pass that the job accepted', green(failed(), quiet(1)), CLEARED],
    ['a quiet pass in a red job', red(failed(), quiet(1)), STANDS],
    ['a quiet pass before the failure', green(quiet(1), failed()), STANDS],
    ['a quiet run that fails', green(failed(), quiet(1, { passed: false })), STANDS],
    ['a later run that names other tests', green(failed(), program('a')), STANDS],
    ['a quiet pass under another tool', green(failed(), quiet(1, { harness: 'gtest' })), STANDS],
    ['a quiet pass in another stage', green(failed(), quiet(1, { stage: 'b' })), STANDS],
    ['a quiet pass in another scope', green(failed(), quiet(1, elsewhere())), STANDS],
    [
      'a quiet run of the failed tests',
      green(failed(), program('a'), quiet(1, elsewhere({ source: 'x --lf' }))),
      CLEARED
    ],
    ['a quiet run that failed itself', green(quiet(1, { passed: true }, 't:failed')), STANDS]
  ])('%s', (_, job, expected) => expect(observer().observe(job, 't')).toMatchObject(expected))
})

describe('in a later attempt', () => {
  function clears(first, second) {
    const seen = observer()
    return seen.observeRetry(green(...[second].flat()), seen.observe(red(...[first].flat()), 't')).passed
  }
  const [inA, inB] = ['a', 'b'].map(scope => (tests, facts) => program(tests, { scope, ...facts }))

  test.each([
    ['the same tests pass', program('a t:failed'), program('a t'), true],
    ['it skips', program('t:failed'), program('t:skipped'), false],
    ['it is not there', program('a t:failed'), program('a'), false],
    ['it fails and passes', program('t:failed'), program('t:failed t'), true],
    ['it passes and fails', program('t:failed'), program('t t:failed'), false],
    ['it never failed', program('t'), program('t'), false],
    ['an earlier test is left out', program('a t:failed'), program('t'), false],
    ['an earlier test skips', program('a t:failed'), program('a:skipped t'), false],
    ['a later test is left out', program('a t:failed b'), program('a t'), true],
    ['an earlier and a later test are left out', program('a t:failed b'), program('t'), false],
    ['a test that skipped is left out', program('a:skipped t:failed'), program('t'), true],
    ['a test of its first round is left out', program('t:failed a t:failed'), program('t'), true],
    ['a shard is dealt other tests', program('a t:failed'), program('b t'), true],
    ['another filter picks other tests', program('a t:failed'), program('b t', { filter: 'b:t' }), false],
    ['another filter picks the same tests', program('a t:failed'), program('a t', { filter: '*' }), true],
    ['each test has a process of its own', ctest('a t:failed'), ctest('t'), true],
    ['the pass is named in a quiet run', program('a t:failed'), quiet(1, {}, 't'), true],
    ['it passes in a renamed scope', inA('t:failed'), inB('t'), true],
    ['it skips in a renamed scope', inA('t:failed'), inB('t:skipped'), false],
    ['it passes in a renamed scope, by itself', inA('a t:failed'), inB('t'), false],
    ['it skips, and a namesake passes', inA('t:failed'), [inA('t:skipped'), inB('t')], false],
    ['it skips and then passes', inA('t:failed'), inA('t:skipped t'), true],
    ['only a namesake passes, as before', [inA('t:failed'), inB('t')], inB('t'), false],
    ['one of two failing namesakes passes', [inA('t:failed'), inB('t:failed')], [inA('t'), inB('t:skipped')], false],
    ['it passes in another stage', inA('t:failed', { stage: 'x' }), inB('t', { stage: 'y' }), false],
    ['it passes in another entry', inEntry('t:failed', 'a'), inEntry('t', 'b'), false],
    ['it passes in another entry and in none', inEntry('t:failed', 'a'), [inEntry('t', 'b'), inB('t')], true],
    ['it failed in no entry', inA('t:failed'), inEntry('t', 'b'), true]
  ])('by name: %s', (_, first, second, expected) => expect(clears(first, second)).toBe(expected))

  const failedQuietly = (tests = 't:failed', facts = {}) => quiet(5, facts, tests)
  const failedEntry = [ctest('e:failed'), inEntry('t:failed', 'e')]
  test.each([
    ['one more passes', failedQuietly(), quiet(6), true],
    ['no more pass', failedQuietly(), quiet(5), false],
    ['one more passes, where two failed', failedQuietly('t:failed u:failed'), quiet(6), false],
    ['two more pass, where two failed', failedQuietly('t:failed u:failed u:failed a s:not-started'), quiet(7), true],
    ['the tool counts no passes', failedQuietly(), quiet(0, { passesUncounted: true }), true],
    ['a report counts no passes', failedQuietly(), quiet(0, { origin: 'report' }), true],
    ['it is named as a skip', failedQuietly(), quiet(6, { skipped: 0 }, 't:skipped'), false],
    ['one more skips', failedQuietly(), quiet(6, { skipped: 1 }), false],
    ['another test fails', failedQuietly(), quiet(6, { passed: false }), false],
    ['another tool passes', failedQuietly(), quiet(6, { harness: 'gtest' }), false],
    ['another scope passes', failedQuietly(), quiet(6, { scope: 'other' }), false],
    ['the run would have named it', failedQuietly(), quiet(6, { namesPasses: true }), false],
    ['one of two runs counts it', failedQuietly(), [quiet(1), quiet(6)], true],
    ['its entry passes quietly', failedEntry, ctest('e'), true],
    ['its entry skips', failedEntry, ctest('e:skipped'), false],
    ['a test is named like its entry', failedEntry, program('e'), false],
    ['its entry passes without it', failedEntry, [ctest('e'), inEntry('a', 'e')], false],
    [
      'a program of its entry counts it',
      failedEntry,
      [ctest('e'), inEntry('a', 'e'), inEntry('', 'e', { namesPasses: false, unnamedPasses: 1 })],
      true
    ]
  ])('by count: %s', (_, first, second, expected) => expect(clears(first, second)).toBe(expected))

  const failedToLoad = facts => program('t:not-started', facts)
  test.each([
    ['its tests pass', failedToLoad(), program('a b:skipped', { skipped: 0 }), true],
    ['its tests pass quietly', failedToLoad(), program('', { unnamedPasses: 1 }), true],
    ['one of two runs passes', failedToLoad(), [program('a:failed'), program('b')], true],
    ['no test runs', failedToLoad(), [program(''), inB('a')], false],
    ['the tests only skip', failedToLoad({ skipped: 1 }), program('a:skipped'), false],
    ['one more skips', failedToLoad(), program('a b:skipped'), false],
    ['a test fails', failedToLoad(), program('a b:failed'), false],
    ['another filter passes', failedToLoad(), program('a', { filter: 'a' }), false],
    ['another tool passes', failedToLoad(), program('a', { harness: 'jest' }), false],
    ['another scope passes', failedToLoad(), inB('a'), false],
    ['it is known from a report', failedToLoad({ origin: 'report' }), program('a'), false],
    ['it is an entry', ctest('t:not-started'), ctest('a'), false],
    ['its tool would have named it', failedToLoad({ harness: 'gtest' }), program('a', { harness: 'gtest' }), false],
    ['a test of that suite runs', failedToLoad(), inB('t.a'), true],
    ['a test of that suite skips', failedToLoad(), inB('t.a:skipped'), false],
    ['a test of another suite runs', failedToLoad(), inB('tt.a'), false],
    ['it was no failure of a set-up', program('t:failed'), program('t.a'), false]
  ])('after a failed set-up: %s', (_, first, second, expected) => expect(clears(first, second)).toBe(expected))

  test('a test that is named as a skip has not passed by count', () => {
    const [failed] = failedQuietly().testAttempts
    expect(observer().observe(green(quiet(6, { skipped: 0 }, 't:skipped')), 't', failed).passed).toBe(false)
  })

  test('a test of an inner suite shows that its set-up worked', () => {
    const seen = new Observer(new Set(['file.suite']))
    const failing = seen.observe(red(program('file.suite:not-started')), 'file.suite')
    expect(seen.observeRetry(green(inB('file.suite.a')), failing).passed).toBe(true)
  })
})

test('only the watched tests are indexed, with their failures in both sources', () => {
  const job = red(program('a t:failed t u:failed'), program('t:crash', { origin: 'report' }))
  expect([...observer().keysIn(job)]).toEqual(['t'])
  expect(observer().failuresInAllSources(job, 't')).toMatchObject([
    { failure: { kind: 'failure' } },
    { failure: { kind: 'crash' } }
  ])
  expect(observer().failuresInAllSources(job, 'u')).toEqual([])
  expect([...failedKeys([job])]).toEqual(['t', 'u'])
})

test.each([
  [isLogMissing, { logRead: false, steps: { Test: 'failure' } }, true],
  [isLogMissing, { logRead: false }, false],
  [isLogMissing, { steps: { Test: 'failure' } }, false],
  [isUnread, { logRead: false, causes: [cause('unread')] }, true],
  [isUnread, {}, false],
  [isUnread, { logRead: false, programs: [program('a')] }, false],
  [isUnread, { logRead: false, causes: [cause('limit'), cause('no-runner')] }, false],
  [mayHideFailures, { incomplete: true }, true],
  [mayHideFailures, { causes: [cause('limit'), cause('unread')] }, true],
  [mayHideFailures, { causes: [cause('limit')] }, false],
  [mayHideFailures, { incomplete: true, green: true }, false],
  [job => hasCause(job, 'limit'), { causes: [cause('build'), cause('limit')] }, true],
  [job => hasCause(job, 'limit'), { causes: [cause('build')] }, false]
])('what is known of a job, case %#', (question, facts, expected) => expect(question(redJob(facts))).toBe(expected))
