import {
  groupsOf,
  hasUnit,
  haveOneSkeleton,
  isInName,
  isNumber,
  unorderedTextOf
} from '../../../src/judge/compare/failures/words.ts'
import { failureOf } from './failure.js'

/** The word `expect` keeps a line's durations from being masked. */
const rowOf = line => groupsOf(failureOf(`expect ${line}`))[0].rows[0]
const wordsOf = line => rowOf(line).parts.filter((_, at) => at % 2 === 1 && at > 1)

test.each([
  ['2026-03-01 10:00:01.5Z, 2026-03-01', ['2026-03-01 10:00:01.5Z', '2026-03-01']],
  ['10:00:01,250', ['10:00:01,250']],
  ['datetime(2026, 3, 1)', ['datetime', '2026, 3, 1']],
  ['0b9e4c1a-77d2-4f03-9c5e-21aa60f3d8b7', ['0b9e4c1a-77d2-4f03-9c5e-21aa60f3d8b7']],
  ['10.0.0.1', ['10.0.0.1']],
  ['-1.5e-3, a-1', ['-1.5e-3', 'a', '1']],
  ['1.5f 12ms 12px', ['1.5', 'f', '12', 'ms', '12px']]
])('the words of %s', (line, words) => {
  expect(wordsOf(line)).toEqual(words)
})

test.each([
  ['-1.5E+3', true],
  ['7', true],
  ['x7', false],
  ['7x', false],
  ['1.2.3', false],
  ['', false]
])('whether "%s" is a number', (word, expected) => {
  expect(isNumber(word)).toBe(expected)
})

test.each([
  ['12ms', true],
  ['12 seconds more', true],
  ['12 µs', true],
  ['12 sheep', false],
  ['12 rows', false],
  ['12, s', false],
  ['12', false]
])('whether the number in "%s" is a duration', (line, expected) => {
  const row = rowOf(line)
  expect(hasUnit(row, row.parts.indexOf('12'))).toBe(expected)
})

test.each([
  ["'3.12'", true],
  ['"3.12"', true],
  ['HTTP/3.12', true],
  ['python-3.12', true],
  ['python@3.12', true],
  ['python==3.12', true],
  ['Version 3.12', true],
  ['version: 3.12', true],
  ['conversion 3.12', false],
  ['1/3.12', false],
  ['x == 3.12', false],
  ['x=3.12', false],
  ["'x' 3.12", false],
  ["3.12 'x'", false]
])('whether the number in %s is part of a name', (line, expected) => {
  const row = rowOf(line)
  expect(isInName(row, row.parts.indexOf('3.12'))).toBe(expected)
})

test.each([
  ['numbers', 'row 1 bad\nend\nrow 22 bad', [[0, 2], [1]]],
  ['words with digits', 'key a1\nkey b2', [[0, 1]]],
  ['words without digits', 'key a\nkey b', [[0], [1]]],
  ['a number that is missing', 'row 1.\nrow .', [[0], [1]]],
  ['punctuation', 'row 1.\nrow 2!', [[0], [1]]]
])('the groups of lines that differ in %s', (_, message, positions) => {
  expect(groupsOf(failureOf(message)).map(({ rows }) => rows.map(({ at }) => at))).toEqual(positions)
})

test.each([
  ['words', 'got 3: fig', 'had 40: pear', true],
  ['the rounds of a loop', 'row 1\nrow 2', 'row 3', true],
  ['punctuation in the second line', 'a\nb.', 'a\nb!', false],
  ['where a word stands', '(a)', '()a', false],
  ['a further line', 'a\nb.', 'a', false],
  ['a missing line', 'a', 'a\nb.', false]
])('whether failures have one skeleton if they differ in %s', (_, first, second, expected) => {
  expect(haveOneSkeleton(failureOf(first), failureOf(second))).toBe(expected)
})

test.each([
  ['lines', 'pear\nfig', 'fig\npear', true],
  ['a list', 'has [pear, fig]', 'has [fig, pear]', true],
  ['a list without commas', 'map[pear:1 fig:2]', 'map[fig:2 pear:1]', true],
  ['a tuple', 'has (pear, fig)', 'has (fig, pear)', true],
  ['a set', 'has {pear, fig}', 'has {fig, pear}', true],
  ['words outside brackets', 'pear before fig', 'fig before pear', false],
  ['words before a closing bracket', 'pear fig]', 'fig pear]', false],
  ['words after an opening bracket', '[pear fig x', '[fig pear x', false],
  ['the letters of an item', '[ab, c]', '[a, bc]', false],
  ['letters across lines', 'ab\nc', 'a\nbc', false]
])('whether failures differ only in order, for %s', (_, first, second, expected) => {
  expect(unorderedTextOf(failureOf(first)) === unorderedTextOf(failureOf(second))).toBe(expected)
})
