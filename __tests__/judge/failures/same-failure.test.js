import {
  candidatesAmong,
  differenceFromBase,
  isSameFailure,
  isSameOccurrence,
  movedLineKey
} from '../../../src/judge/compare/failures/same-failure.ts'
import { Observer } from '../../../src/judge/facts/observe.ts'
import { failureOf, firstLineDiffers, placeOf } from './failure.js'

const SAME = undefined
const inLog = (fields, session) => ({
  key: 'pays',
  status: 'failed',
  failure: failureOf(fields),
  session: { origin: 'log', ...session }
})
const inReport = fields => inLog(fields, { origin: 'report' })

/** Each run has one execution with the given attempts. The first attempts of this run and the newest base run are compared. */
function comparisonOf(now, baseRuns, { lanes = [], ...evidence } = {}) {
  const [execution, ...earlier] = [now, ...baseRuns].map((testAttempts, id) => ({
    id,
    lane: lanes[id] ?? 'test',
    startedAt: id + 1,
    testAttempts
  }))
  const base = earlier.map(other => ({ run: { id: other.id }, executions: [other] }))
  const firstOf = other => ({ execution: other, failure: other.testAttempts[0].failure, of: other.testAttempts[0] })
  const background = { observer: new Observer(new Set(['pays'])), evidence: { base, baselineRuns: 9, ...evidence } }
  return [firstOf(execution), firstOf(earlier[0]), background]
}
const differenceOf = (...scene) => differenceFromBase(...comparisonOf(...scene))

const differs = (what, here, before) => `Its ${what} is \`${here}\` here, and \`${before}\` on the base.`
const at = (place, more) => ({ message: 'expected true', location: place && placeOf(place), ...more })

test.each([
  ['nothing', 'no till', 'no till', SAME],
  ['a failure with no text', '', '', 'It printed nothing that could be compared with the base.'],
  ['the text', 'no till', 'no cart', firstLineDiffers('no till', 'no cart')],
  ['the rounds of a loop', 'row 1', 'row 1\nrow 2', firstLineDiffers(undefined, 'row 2')],
  ['the repeats', { message: 'a', repeats: 2 }, 'a', 'It repeats 2 of its lines here, and 0 on the base.'],
  ['the kind', { message: 'a', kind: 'crash' }, 'a', differs('kind', 'crash', 'failure')],
  ['a frame here', { message: 'a', frame: 'pay' }, 'a', differs('top frame', 'pay', 'unknown')],
  ['a frame on the base', 'a', { message: 'a', frame: 'pay' }, differs('top frame', 'unknown', 'pay')],
  ['where a timeout struck', at('a.cc:1', { kind: 'timeout' }), at('b.cc:2', { kind: 'timeout' }), SAME],
  ['the file', at('src/a.cc:1'), at('src/b.cc:1'), differs('file', 'src/a.cc', 'src/b.cc')],
  ['a file here', at('a.cc:1'), at(), differs('file', 'a.cc', 'unknown')],
  ['a file on the base', at(), at('a.cc:1'), differs('file', 'unknown', 'a.cc')],
  ['the folder', at('cart/a.cc:1'), at('till/a.cc:1'), differs('file', 'cart/a.cc', 'till/a.cc')],
  ['a folder before two slashes', at('cart//a.cc:1'), at('till/a.cc:1'), differs('file', 'cart//a.cc', 'till/a.cc')],
  ['the current folder', at('./a.cc:1'), at('src/a.cc:1'), differs('file', './a.cc', 'src/a.cc')],
  ['the checkout', at('/home/src/a.cc:1'), at('C:\\work\\Src\\\\A.cc:1'), SAME],
  ['a numbered folder here', at('build-7/a.cc:1'), at('build/a.cc:1'), SAME],
  ['a numbered folder on the base', at('build/a.cc:1'), at('build-7/a.cc:1'), SAME],
  ['no folder here', at('a.cc:1'), at('src/a.cc:1'), SAME],
  ['no folder on the base', at('src/a.cc:1'), at('a.cc:1'), SAME],
  [
    'the line',
    at('a.cc:2'),
    at('a.cc:1'),
    'It fails at `a.cc:2` here, and at `a.cc:1` on the base. Only the source could show that the line just moved, and it was not to be had.'
  ]
])('the difference of two failures that differ in %s', (_, now, before, difference) => {
  const comparison = comparisonOf([inLog(now)], [[inLog(before)]])
  expect(differenceFromBase(...comparison)).toBe(difference)
  expect(isSameOccurrence(...comparison)).toBe(difference === SAME)
  expect(isSameFailure(failureOf(now), failureOf(before))).toBe(difference === SAME)
})

test.each([
  ['that line of that execution', 1, 'a.cc:1', true],
  ['another execution', 2, 'a.cc:1', false],
  ['another line', 1, 'a.cc:5', false],
  ['another file', 1, 'b.cc:1', false]
])('whether a line has moved, if the source says so of %s', (_, executionId, place, hasMoved) => {
  const movedLines = new Map([[movedLineKey(executionId, placeOf(place)), 2]])
  expect(differenceOf([inLog(at('a.cc:2'))], [[inLog(at('a.cc:1'))]], { movedLines }) === SAME).toBe(hasMoved)
})

describe('a count varies on the base', () => {
  const [now, newest] = [[inLog('got 6')], [inLog('got 4')]]

  test.each([
    ['an older run with another count', [inLog('got 5')], {}, true],
    ['an older run that has a report too', [inReport('got 4'), inLog('got 5')], {}, true],
    ['a run that is older than the baseline', [inLog('got 5')], { baselineRuns: 1 }, false],
    ['another lane', [inLog('got 5')], { lanes: ['test', 'test', 'other'] }, false],
    ['a run in which the test did not fail', [], {}, false],
    ['a report, beside this log', [inReport('got 5')], {}, false],
    ['a run with more namesakes', [inLog('got 5'), inLog('got 5')], {}, false],
    ['another kind of failure', [inLog({ message: 'got 5', kind: 'crash' })], {}, false],
    ['another entry', [inLog('got 5', { entry: 'other' })], {}, false]
  ])('or not, going by %s', (_, older, evidence, varies) => {
    expect(differenceOf(now, [newest, older], evidence)).toBe(varies ? SAME : firstLineDiffers('got 6', 'got 4'))
  })

  test('only for the namesake in whose position it does', () => {
    const base = ['got 5', 'got 7'].map(second => [inLog('got 4'), inLog(second)])
    const [here, first, background] = comparisonOf(now, base)
    const second = { ...first, of: base[0][1], failure: base[0][1].failure }
    expect([first, second].map(before => isSameOccurrence(here, before, background))).toEqual([false, true])
  })

  test("never for a failure that is no test's", () => {
    const [here, before, background] = comparisonOf(now, [newest, [inLog('got 5')]])
    const causes = [here, before].map(({ execution, failure }) => ({ execution, failure }))
    expect(differenceFromBase(...causes, background)).toBe(firstLineDiffers('got 6', 'got 4'))
  })
})

test.each([
  ['the reports say more, and differ', [inLog('a'), inReport('a x')], [inLog('a'), inReport('a y')], ['a x', 'a y']],
  ['the reports say more, and agree', [inLog('a'), inReport('a x')], [inLog('a'), inReport('a x')], SAME],
  ['the reports say no more', [inLog('a'), inReport('x')], [inLog('a'), inReport('y')], SAME],
  ['the logs differ', [inLog('a'), inReport('a x')], [inLog('b'), inReport('a x')], ['a', 'b']],
  ['only this run has a report too', [inLog('a'), inReport('a x')], [inLog('a')], SAME],
  ['only the base has a report too', [inLog('a')], [inLog('a'), inReport('a x')], SAME],
  ["this run's report is like the base's", [inLog('a'), inReport('b')], [inReport('b')], SAME],
  ["this run's report is unlike the base's", [inLog('b'), inReport('a')], [inReport('b')], ['a', 'b']],
  ["the base's log is like this one", [inLog('a')], [inReport('b'), inLog('a')], SAME],
  ["the base's log is unlike this one", [inLog('a')], [inReport('a'), inLog('b')], ['a', 'b']],
  ['there is only a log here and a report there', [inLog('a')], [inReport('b')], ['a', 'b']],
  ['the log and the report differ in repeats', [inLog({ message: 'a', repeats: 2 })], [inReport('a')], SAME],
  ['the log has two failures', [inLog('a'), inLog('b')], [inReport('b')], ['a', 'b']],
  ['the report has two failures', [inLog('a'), inReport('b'), inReport('c')], [inReport('b')], ['a', 'b']]
])('like is compared with like when %s', (_, now, before, lines) => {
  expect(differenceOf(now, [before])).toBe(lines && firstLineDiffers(...lines))
})

describe('the candidates for a failure', () => {
  const occurrenceOf = (message, scope) => ({ failure: failureOf(message), of: scope && { session: { scope } } })
  const earlier = [...'abcdefghi'].map(letter => occurrenceOf(`no ${letter}`, letter === 'i' ? undefined : letter))

  test('are all of up to eight', () => {
    expect([...candidatesAmong(earlier.slice(0, 8))(occurrenceOf('no z', 'z'), 0)]).toEqual(earlier.slice(0, 8))
  })

  test.each([
    ['in its words, then those of its scope, and then those with its text', 'no b', 'e', [1, 4, 1]],
    ['with no scope, if it has none', 'no z', undefined, [8]],
    ['of neither kind: none', 'no z', 'z', []]
  ])('among more are those %s', (_, message, scope, positions) => {
    expect([...candidatesAmong(earlier)(occurrenceOf(message, scope), 0)]).toEqual(positions.map(n => earlier[n]))
  })

  test('that differ only in a count start at its position, unless one has the same count', () => {
    const counted = Array.from({ length: 20 }, (_, n) => occurrenceOf(`${n} are wrong`))
    const candidates = (message, position) => [...candidatesAmong(counted)(occurrenceOf(message), position)]
    expect(candidates('7 are wrong', 15)[0]).toBe(counted[7])
    expect(candidates('70 are wrong', 15).slice(0, 20)).toEqual([...counted.slice(15), ...counted.slice(0, 15)])
  })
})
