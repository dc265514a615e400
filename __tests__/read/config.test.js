import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import Ajv from 'ajv'
import { parse } from 'yaml'
import { DEFAULT_CONFIG } from '../../src/model/config.ts'
import { parseConfig } from '../../src/read/settings/config.ts'

const file = path => readFileSync(join(import.meta.dirname, '../..', path), 'utf8')
const EXAMPLE = file('examples/flake-triage.yml')
const read = (text, encoding) => parseConfig(Buffer.from(text, encoding), 'triage.yml')

test.each(['', '# nothing yet\n', 'known-issues:\nthresholds:\n'])('%j gives the defaults', text => {
  expect(read(text)).toEqual(DEFAULT_CONFIG)
})

test('the example reads the same with a BOM, CRLF or UTF-16', () => {
  const clean = read(EXAMPLE)
  expect(clean.knownIssues).toHaveLength(1)
  for (const other of [
    read(`\ufeff${EXAMPLE}`),
    read(EXAMPLE.replaceAll('\n', '\r\n')),
    read(EXAMPLE.replaceAll('\n', '\r')),
    read(`\ufeff${EXAMPLE}`, 'utf16le')
  ])
    expect(other).toEqual(clean)
})

test('the JSON Schema takes the example and refuses a wrong key', () => {
  const validate = new Ajv({ validateFormats: false }).compile(JSON.parse(file('schemas/config.schema.json')))
  expect([validate(parse(EXAMPLE)), validate({ known_issues: [] })]).toEqual([true, false])
})

test.each([
  ['known_issues: []', 'known_issues is not a known key'],
  ['known-issues: [{ test: a, ticket: T }]', 'known-issues.0.expiry is missing'],
  ['known-issues: [{ test: a, ticket: T, expiry: soon }]', 'YYYY-MM-DD'],
  ['known-issues: [{ lane: a, ticket: T, expiry: 2030-01-01 }]', 'needs a test or a message'],
  ['signatures: [{ pattern: "(" }]', 'at signatures.0.pattern'],
  ['signatures: [{ pattern: ".*" }]', 'matches every line'],
  ['signatures: [{ pattern: abc, example: xyz }]', 'does not match its example'],
  ['host-patterns: [abc]', 'needs a group'],
  ['thresholds: { slow-pace: 0 }', 'at thresholds.slow-pace'],
  ['- a', 'invalid'],
  ['a: [', 'at line 1']
])('%s is refused', (text, message) => {
  expect(() => read(text)).toThrow(message)
})
