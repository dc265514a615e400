import { scryptSync } from 'node:crypto'
import { hasHashedText, wholeHasher, wholeHashOf } from '../../../src/judge/compare/failures/hash.ts'
import { hashOf } from '../../../src/text/hash.ts'
import { failureOf } from './failure.js'

const hashFor = fields => wholeHashOf(failureOf(fields))

test('the hash that released digests hold is of the lines, with two empty ones for no dropped lines or credentials', () => {
  expect(hashFor({ message: 'no till after 3s', context: 'pay()' })).toBe(hashOf('no till after <time>\npay()\n\n'))
})

test('a failure from a digest keeps its hash, even an empty one', () => {
  expect([hashFor({ message: 'a', hash: 'abc' }), hashFor({ message: 'a', hash: '' })]).toEqual(['abc', ''])
})

test('the lines that were dropped count', () => {
  expect(hashFor('a\n… repeated lines, hashed as x')).not.toBe(hashFor('a\n… repeated lines, hashed as y'))
})

test('credentials count by a slow hash, and a failure with one too many gets no hash', () => {
  const failures = ['x', 'y', 'x', undefined].map(credentials => failureOf({ message: 'a', credentials }))
  const withX = hashOf(`a\n\n${scryptSync('x', 'flake-triage digest', 16).toString('hex')}`)
  expect(failures.map(wholeHasher(1))).toEqual([withX, '', withX, hashFor('a')])
})

test.each([
  ['its own hash', 'a', hashFor('a'), true],
  ["another text's hash", 'a', hashFor('b'), false],
  ['no hash', 'a', undefined, false],
  ['a lost hash, when its own is lost too', { hash: '' }, '', false]
])('whether a failure has the text behind %s', (_, fields, hash, expected) => {
  expect(hasHashedText(failureOf(fields), failureOf({ hash }))).toBe(expected)
})
