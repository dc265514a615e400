import { countExecutions, isNoise, varies } from '../../../src/judge/compare/failures/noise.ts'

/** One base run for each text, unless `runIds` say otherwise. A text has a word for each round of a loop. */
const printed = (texts, runIds = []) =>
  texts.map((text, at) => ({ words: text.split(' '), sample: { runId: runIds[at] ?? at, startedAt: at + 1 } }))
const mayDiffer = (kind, now, base, unchanged = []) =>
  isNoise({ kind, now: now.split(' '), before: base[0].split(' '), onBase: printed(base), unchanged })

test.each([
  ['two starts', [5, 6], 2],
  ['one log given twice', [5, 5], 1],
  ['two logs with no time', [0, 0], 2]
])('the count of executions: %s', (_, starts, count) => {
  expect(countExecutions(starts.map(startedAt => ({ startedAt })))).toBe(count)
})

test.each([
  ['no run', [], undefined, false],
  ['one run', ['a'], undefined, false],
  ['two equal runs', ['a', 'a'], undefined, false],
  ['two runs that differ', ['a', 'b'], undefined, true],
  ['one change in three runs, which a commit made', ['a', 'a', 'b'], undefined, false],
  ['one change between two attempts of a run', ['a', 'a', 'b'], [1, 2, 2], true],
  ['two changes in five runs', ['a', 'a', 'b', 'b', 'a'], undefined, true]
])('whether a value varies on the base: %s', (_, texts, runIds, expected) => {
  expect(varies(printed(texts, runIds))).toBe(expected)
})

test('a code is never noise, even if it varies', () => {
  expect(mayDiffer('code', '502', ['500', '503'])).toBe(false)
})

test.each([
  ['ten times the greatest number', '50', ['3', '5'], true],
  ['more than ten times the greatest number', '51', ['3', '5'], false],
  ['a negative number that is too great', '-51', ['3', '5'], false],
  ['a number after negative ones', '50', ['-3', '-5'], true],
  ['a word in place of numbers', 'x', ['3', '5'], false],
  ['a hexadecimal word in place of numbers', '0x1', ['3', '5'], false],
  ['a loop with one number that is too great', '4 51', ['3', '5'], false],
  ['a key as long as the others', 'mnop', ['abcd', 'wxyz'], true],
  ['a key among which one happens to be a number', 'mnop', ['1234', 'wxyz'], true],
  ['a key as long as only one of two', 'mnop', ['abcd', 'xyz'], false],
  ['a key with a digit, as the others have', 'q7777', ['a1', 'bb2'], true],
  ['a key with no digit, where the others have one', 'qqqqq', ['a1', 'bb2', 'ccc3'], false],
  ['a key with a digit, as only one of two has', 'q7777', ['a1', 'bbb'], false],
  ['any word after three different ones', 'quince', ['fig', 'pear', 'apple'], true],
  ['a word that starts like a missing value', 'nile', ['fig', 'pear', 'apple'], true],
  ['a word that ends like a missing value', 'vanil', ['fig', 'pear', 'apple'], true],
  ['a third word after two that take turns', 'quince', ['fig', 'pear', 'fig'], false],
  ['the hash of text that was dropped', 'hashed_cc', ['hashed_aa', 'hashed_bb'], false]
])('whether a word is like those that vary on the base: %s', (_, now, base, expected) => {
  expect(mayDiffer('other', now, base)).toBe(expected)
})

test.each(['None', 'null', 'nil', 'undefined', 'NaN', 'true', 'False', 'KeyError', 'IOException'])(
  '%s is not one more of the words that vary on the base',
  word => expect(mayDiffer('other', word, ['fig', 'pear', 'apple'])).toBe(false)
)

test.each([
  ['near one of them', '90', ['10', '50'], true],
  ['near none of them', '101', ['10', '50'], false],
  ['a loop that is near in all respects', '11 21 6 41', ['10 20 5 40', '900'], true],
  ['a loop with another first value', '30 20 5 40', ['10 20 5 40', '900'], false],
  ['a loop with another second value', '10 6 5 40', ['10 20 5 40', '900'], false],
  ['a loop with another least value', '10 20 1 40', ['10 20 5 40', '900'], false],
  ['a loop with another greatest value', '10 20 5 99', ['10 20 5 40', '900'], false]
])('whether a measurement is like those that vary on the base: %s', (_, now, base, expected) => {
  expect(mayDiffer('measurement', now, base)).toBe(expected)
  expect(mayDiffer('exact', now, base)).toBe(expected)
})

test.each([
  ['near that of the only run', 'measurement', '120', ['110'], true],
  ['far from that of the only run', 'measurement', '150', ['110'], false],
  ['on the other side of the limit', 'measurement', '90', ['110'], false],
  ['near one that two runs print exactly', 'measurement', '120', ['110', '110'], false],
  ['near one that the newest commit brought', 'measurement', '120', ['110', '900', '900'], true],
  ['near one that had to be equal', 'exact', '120', ['110'], false],
  ['near a count', 'other', '120', ['110'], false]
])('whether a number may differ from one that does not vary: %s', (_, kind, now, base, expected) => {
  expect(mayDiffer(kind, now, base, [100])).toBe(expected)
})

const RANDOM = '0b9e4c1a-77d2-4f03-9c5e-21aa60f3d8b7'
const OTHER_RANDOM = 'F41C09D3-5E6B-4A88-B012-7C3D9E0A5B46'
const FROM_A_NAME = '0b9e4c1a-77d2-5f03-9c5e-21aa60f3d8b7'

test.each([
  ['two random ones', OTHER_RANDOM, [RANDOM], true],
  ['one that two runs print', OTHER_RANDOM, [RANDOM, RANDOM], false],
  ['one made from a name here', FROM_A_NAME, [RANDOM], false],
  ['one made from a name on the base', RANDOM, [FROM_A_NAME], false],
  ['a word that only starts with one', `${OTHER_RANDOM}0`, [RANDOM], false],
  ['a word that only ends with one', `0${OTHER_RANDOM}`, [RANDOM], false]
])('whether a UUID is noise: %s', (_, now, base, expected) => {
  expect(mayDiffer('other', now, base)).toBe(expected)
})
