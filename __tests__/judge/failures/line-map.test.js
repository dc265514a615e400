import { lineMapper } from '../../../src/judge/compare/failures/line-map.ts'

/** Each letter is a line of a file. */
const textOf = letters => [...letters].join('\n')
const GONE = undefined

test.each([
  ['nothing changed', 'abc', 'abc', [1, 2, 3]],
  ['a line was added above', 'ab', 'zab', [2, 3]],
  ['a line was removed', 'abc', 'ac', [1, GONE, 2]],
  ['the last line was removed', 'ab', 'a', [1, GONE]],
  ['a line was edited', 'abc', 'azc', [1, 2, 3]],
  ['two lines were edited below new ones', 'abcd', 'wwayzd', [3, 4, 5, 6]],
  ['a line was edited below a removed one', 'abcd', 'bzd', [GONE, 1, 2, 3]],
  ['a line gave way to two', 'abc', 'ayzc', [1, GONE, 4]],
  ['two tests with equal checks changed places', 'axxbxx', 'bxxaxx', [4, 5, 6, 1, 2, 3]],
  ['a line was added between equal checks', 'axx', 'axzx', [1, 2, 4]],
  ['equal lines moved down', 'xx', 'zzxx', [3, 4]],
  ['the first of two equal lines was removed', 'xabcx', 'abcx', [GONE, 1, 2, 3, 4]],
  ['a line was copied to the top', 'abx', 'xabx', [2, 3, 4]]
])('where the lines are after %s', (_, before, now, lines) => {
  const lineNow = lineMapper(textOf(before), textOf(now))
  expect(lines.map((_, at) => lineNow(at + 1))).toEqual(lines)
})

test('indentation and line endings do not count', () => {
  expect(lineMapper('open\ncheck', 'if\r\n  open\r\n  check\r\n')(2)).toBe(3)
})

test('a line past the end of the file is nowhere', () => {
  expect(lineMapper('a\nb', 'a\nb\nc')(3)).toBeUndefined()
})

test('only a unique line is followed through more than 3,000 edits', () => {
  const lineNow = lineMapper(textOf('xxa'), textOf(`${'z'.repeat(3001)}xxa`))
  expect([lineNow(1), lineNow(3)]).toEqual([undefined, 3004])
})
