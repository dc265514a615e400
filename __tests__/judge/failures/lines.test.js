import { comparedLinesOf } from '../../../src/judge/compare/failures/lines.ts'
import { failureOf } from './failure.js'

const compared = lines => comparedLinesOf(failureOf(lines.join('\n'))).lines
const repeated = hash => `… repeated lines, hashed as ${hash}`

test.each([
  ['a message and its context', { message: 'a\nb', context: 'c' }, [['a', 'b', 'c'], 2, '']],
  ['a message that was clipped', { message: 'a', whole: { message: 'a\nb', context: 'c' } }, [['a', 'b', 'c'], 2, '']],
  ['a timeout, whose output is left out', { kind: 'timeout', message: 'a', context: 'c' }, [['c'], 0, '']],
  [
    'repeated lines that were dropped',
    { message: `a\n${repeated('x')}`, context: `${repeated('y')}\nc` },
    [['a', 'c'], 1, `${repeated('x')},${repeated('y')}`]
  ],
  ['other lines that were dropped', '… further lines, hashed as x', [['… further lines, hashed as x'], 1, '']]
])('what is compared of %s', (_, fields, [lines, inMessage, dropped]) => {
  expect(comparedLinesOf(failureOf(fields))).toEqual({ lines, inMessage, dropped })
})

test.each(['', '?', '?  ^^ +-', '  ~~~^^^', '^'])('the line "%s" only points at another', line => {
  expect(compared(['a', line, 'b'])).toEqual(['a', 'b'])
})

test.each([
  ['a question', ['why?', '? no']],
  ['a line that starts or ends like a pointer', ['^a', 'a^', '+-']],
  ['a no-break space that follows no sign of a diff', ['a\u00a0b', 'a-\u00a0b']],
  ['numbers that start lines outside a listing', ['404 not found', 'x 012 >>> a', '12 >>> b']],
  ['lines under another label', ['Items:', 'b', 'a']],
  ['lines under a longer label', ['No Differing items:', 'b', 'a', 'Differing items: none', 'd', 'c']],
  ['numbers in braces', ['{2, 1}']],
  ['a list with a space after its brace', ["{ 'b', 'a' }"]],
  ['a list with a type', ["[]string{'b', 'a'}", "[2]{'b', 'a'}"]],
  ['braces in a string', ['"{b: 1, a: 2}"', "'{b: 1, a: 2}'"]]
])('it stays as it is: %s', (_, lines) => {
  expect(compared(lines)).toEqual(lines)
})

test.each([
  ["a no-break space after a diff's sign", ['-\u00a0a', '+\u00a0b'], ['- a', '+ b']],
  [
    'the numbers of a listing',
    ['011', '0012     >>> total()', '013     7', 'was 100 more', '12 left', '100px'],
    ['>>> total()', '7', 'was 100 more', '12 left', '100px']
  ],
  [
    'the order of a list, up to the next label',
    ['z', 'Differing items:', 'b', 'a', 'Full diff:', 'd', 'c'],
    ['z', 'Differing items:', 'a', 'b', 'Full diff:', 'd', 'c']
  ],
  ["the order of a dictionary's items", ["x {'bb': 1, 'aa': 2} y"], ["x {'aa': 2, 'bb': 1} y"]],
  ["the order of a set's items", ['{"bb", "aa"}'], ['{"aa", "bb"}']],
  ['the order of named items', ['{b=1, a=2}'], ['{a=2, b=1}']],
  ['a comma in double quotes', ['{"c", "b, z"}'], ['{"b, z", "c"}']],
  ['a comma in single quotes', ["{'c', 'b, z'}"], ["{'b, z', 'c'}"]],
  ['a comma in a list', ['{z: [3, 1], b: 2}'], ['{b: 2, z: [3, 1]}']],
  ['a comma in a tuple', ['{z: (3, 1), b: 2}'], ['{b: 2, z: (3, 1)}']]
])('it is put in one form: %s', (_, lines, expected) => {
  expect(compared(lines)).toEqual(expected)
})

test.each([
  'Differing items:',
  'Extra items in the left set:',
  'Items in the first set but not the second:',
  'Common items:'
])('the lines under "%s" have no order', label => expect(compared([label, 'b', 'a'])).toEqual([label, 'a', 'b']))

test.each(['Got:', 'want:', 'Expected:', 'Expecting:', 'Expecting actual:', 'actual:', 'Received:', 'but was:'])(
  'a duration under "%s" is a value, and one above it is not',
  label => {
    expect(compared(['took 3s', label, '5s'])).toEqual(['took <time>', label, '5s'])
    expect(compared([label, '5s'])).toEqual([label, '5s'])
  }
)

test.each(['forgot:', 'got: nothing'])('a duration under "%s" is no value', line => {
  expect(compared([line, '5s'])).toEqual([line, '<time>'])
})

test('a line that was cut is compared by its masked start and its hash', () => {
  expect(compared([`took 3s ${'x'.repeat(120)} … hashed_line_ab … the end`])).toEqual([
    `took <time> ${'x'.repeat(88)} … hashed_line_ab`
  ])
})
