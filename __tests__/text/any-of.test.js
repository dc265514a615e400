import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { jest } from '@jest/globals'
import { anyOf, startingWithAny } from '../../src/text/any-of.ts'

const SOURCE = join(import.meta.dirname, '../../src')

/** What each pattern was made of. The record is kept here so that the product need not keep the examples. */
const madeOf = new Map()
jest.unstable_mockModule('../../src/text/any-of.ts', () => ({
  startingWithAny,
  anyOf(...args) {
    const pattern = anyOf(...args)
    madeOf.set(pattern, { shared: args.at(-2), parts: args.at(-1) })
    return pattern
  }
}))

const files = readdirSync(SOURCE, { recursive: true }).filter(
  path => path.endsWith('.ts') && readFileSync(join(SOURCE, path), 'utf8').includes('import { anyOf }')
)
for (const path of files) await import(join(SOURCE, path))

/** Each example, with the pattern as it would be if the example's part were its only one. */
function examplesOf(pattern) {
  const { shared = {}, parts } = madeOf.get(pattern)
  return parts
    .flatMap(part => (part instanceof RegExp ? examplesOf(part) : [part]))
    .map(([part, example]) => [anyOf(shared, [part]), example])
}

const groups = new Set([...madeOf.values()].flatMap(({ parts }) => parts))
const patterns = [...madeOf.keys()].filter(pattern => !groups.has(pattern))

test('the patterns of every file that joins some are found', () => {
  expect(files).not.toEqual([])
  expect(patterns.length).toBeGreaterThanOrEqual(files.length)
})

test.each(patterns.flatMap(examplesOf))('%s matches its example: %s', (part, example) => {
  expect(example).toMatch(part)
})

test('what the parts share applies to each of them', () => {
  const parts = [
    [/cold/, 'cold'],
    [/hot|warm/, 'hot']
  ]
  expect(anyOf(parts)).toEqual(/cold|hot|warm/)
  expect(anyOf({ before: /^too /, after: /!$/, flags: 'i' }, parts)).toEqual(/^too (?:cold|hot|warm)!$/i)
})
