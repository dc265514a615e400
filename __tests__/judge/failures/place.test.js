import { differenceInPlace, pairedPlaces, tellsItsCheck } from '../../../src/judge/compare/failures/place.ts'
import { failureOf, placeOf } from './failure.js'

test.each([
  'assert total == 5',
  'the till is closed',
  'größe',
  'Expected: 42',
  'false\nno till',
  'expected: <5> but was: <7>',
  'failed at checkout',
  'at checkout failed',
  'failed Test: till',
  'the TillErrors',
  'expected shop.Cart',
  'till.open() failed',
  'failed 12 assertions',
  '12 assertions failed',
  'total',
  'assertion toast',
  'got 7 rows',
  'got: 7 or 8',
  'got 7.5+',
  "got 'no till'",
  'got "no till"',
  'got <no till>',
  'assert 7 == 0',
  '7 is false',
  'unexpected 7 to be true'
])('"%s" tells its check from the next', message => {
  expect(tellsItsCheck(failureOf(message))).toBe(true)
})

test.each([
  '',
  '---',
  'expected: <true> but was: <false>',
  'Value of: Expected: True Actual: False',
  'at shop.Till.pay(Till.java)',
  'Test: pays the bill',
  'org.shop.TillError',
  'TillException',
  'Till$Failure',
  'org.shop.Cart at null',
  'src/till_test.cc: failure',
  'in src/till_test.cc',
  '12 assertions',
  'expect(received).toBeTruthy()',
  'assertNull',
  'looseEqual',
  'Actual: 42',
  'Received:   -4.5',
  "got 'till', want nil",
  'got "till" want nil',
  'but was: <till>',
  '42 == null',
  '42 !== null',
  'error: 42 != 0',
  "expected 'till' to be null"
])('"%s" could be any check\'s', message => {
  expect(tellsItsCheck(failureOf(message))).toBe(false)
})

/** The first place is that of the check. `<` marks a caller. */
function failureAt(places, fields = 'expected true') {
  const [location, ...trail] = places.map(text => text && placeOf(text.replace('<', ''), { isCaller: text[0] === '<' }))
  return { ...failureOf(fields), location, trail: trail.length > 0 ? trail : undefined }
}

test.each([
  ['one file in two checkouts', ['/a/b/t.cc:1'], ['C:\\c\\t.cc:2'], [[1, 2]]],
  ['two files', ['a/t.cc:1'], ['a/u.cc:2'], []],
  ['no place here', [], ['t.cc:2'], []],
  ['no place on the base', ['t.cc:1'], [], []],
  [
    'trails of one length',
    ['t.cc:1', 'u.cc:3', 'v.cc:5'],
    ['t.cc:2', 'w.cc:4', 'v.cc:6'],
    [
      [1, 2],
      [5, 6]
    ]
  ],
  ['a longer trail here', ['t.cc:1', 'u.cc:3', 'u.cc:5'], ['t.cc:2', 'u.cc:4'], [[1, 2]]],
  ['a trail only here', ['t.cc:1', 'u.cc:3'], ['t.cc:2'], [[1, 2]]],
  ['a trail only on the base', ['t.cc:1'], ['t.cc:2', 'u.cc:4'], [[1, 2]]]
])('the places that are compared, for %s', (_, now, before, lines) => {
  expect(pairedPlaces(failureAt(now), failureAt(before)).map(pair => pair.map(({ line }) => line))).toEqual(lines)
})

const TELLING = 'the till is closed'
const TELLING_SOURCE = { message: 'expected true', context: 'check(till.isOpen())' }
const NO_SOURCE = '. Only the source could show that the line just moved, and it was not to be had.'
const FAILS_AT = 'It fails at `t.cc:12` here, and at `t.cc:10` on the base'
const calledFrom = file => `It is called from \`${file}:35\` here, and from \`${file}:30\` on the base${NO_SOURCE}`

test.each([
  ['the line is the same', 10, undefined, undefined, undefined],
  ['the source shows that it moved there', 12, 12, undefined, undefined],
  [
    'the source shows that it moved elsewhere',
    12,
    15,
    TELLING,
    `${FAILS_AT}, which is line 15 in this change's source.`
  ],
  [
    'another check has taken its line',
    10,
    15,
    TELLING,
    "It fails at `t.cc:10` here, and at `t.cc:10` on the base, which is line 15 in this change's source."
  ],
  ['only the message tells the check', 12, undefined, TELLING, undefined],
  ['only the quoted source tells the check', 12, undefined, TELLING_SOURCE, undefined],
  ['nothing tells the check', 12, undefined, undefined, FAILS_AT + NO_SOURCE]
])('the difference in place when %s', (_, line, lineInSource, text, difference) => {
  const [now, before] = [failureAt([`src/t.cc:${line}`], text), failureAt(['src/t.cc:10'], text)]
  expect(differenceInPlace(now, before, () => lineInSource)).toBe(difference)
})

test.each([
  ['a caller moved alone', ['t.cc:10', '<t.cc:35'], TELLING_SOURCE, calledFrom('t.cc')],
  ['a caller moved as far as the check', ['t.cc:15', '<t.cc:35'], TELLING_SOURCE, undefined],
  ['a caller in another file moved as far', ['t.cc:15', '<u.cc:35'], TELLING_SOURCE, calledFrom('u.cc')],
  ['a caller moved, and the message tells it', ['t.cc:10', '<t.cc:35'], `false\n${TELLING}`, undefined],
  ['a further check moved alone', ['t.cc:10', 't.cc:35'], TELLING_SOURCE, undefined]
])('the difference in place when %s', (_, now, text, difference) => {
  const before = ['t.cc:10', now[1].replace('35', '30')]
  expect(differenceInPlace(failureAt(now, text), failureAt(before, text), () => undefined)).toBe(difference)
})

test.each([
  ['here', undefined, 't.cc:10'],
  ['on the base', 't.cc:15', undefined]
])('a caller has not moved along with a check whose place is unknown %s', (_, check, earlierCheck) => {
  const now = failureAt([check, '<t.cc:35'], TELLING_SOURCE)
  const before = failureAt([earlierCheck, '<t.cc:30'], TELLING_SOURCE)
  expect(differenceInPlace(now, before, () => undefined)).toBe(calledFrom('t.cc'))
})
