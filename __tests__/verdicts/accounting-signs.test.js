import { isSameFailure } from '../../src/evidence/same-failure.ts'
import { FailureSigns, lineHash } from '../../src/output/failure-signs.ts'
import { SIGN_HINT, SIGNS } from '../../src/output/failure-signs-table.ts'

test.each(SIGNS.map(row => [row.example, row]))('%s is a sign of failure', (example, { pattern }) => {
  const signs = new FailureSigns()
  signs.read(example)
  expect(example).toMatch(pattern)
  expect(example).toMatch(SIGN_HINT)
  expect(signs.end([], true).signs).toMatchObject([{ text: example }])
})

test('the hash of a line is the one that stored digests hold', () => {
  expect(lineHash('/home/ci/shop/label.py:12: error: 3 bad types at 10:15:02')).toBe(3368321810)
})

test.each([
  ['accuracy 0.94 is below 0.95', 'accuracy 0.93 is below 0.95', true],
  ['accuracy 0.5 is below 0.95', 'accuracy 0.949 is below 0.95', false],
  ['accuracy 0.949 is below 0.95', 'accuracy 0.5 is below 0.95', true],
  ['Expected: >= 0.95\nReceived: 0.6', 'Expected: >= 0.95\nReceived: 0.94', false],
  ['assert 160 < 100', 'assert 140 < 100', true],
  ['expected 100 items, got 98', 'expected 100 items, got 99', false],
  ['FAILED (failures=2)', 'FAILED (failures=1)', false],
  ['no row for shop.Cart@1b6d3586', 'no row for shop.Cart@4554617c', true],
  ['accuracy too low: 0.5', 'accuracy too low: 0.949', false],
  ['got datetime(2026, 1, 2, 10, 25, 9, 365012)', 'got datetime(2026, 1, 1, 8, 2, 41, 77)', true],
  ['no answer from localhost:41234', 'no answer from localhost:8080', true]
])('%j is the same failure as %j: %s', (now, before, same) => {
  const failure = message => ({ kind: 'failure', message, excerpt: '' })
  expect(isSameFailure(failure(now), failure(before))).toBe(same)
})

test.each([
  ['Error: the cart is empty', 'passed', 0],
  ['Error: the cart is empty', 'failed', 1],
  ['shop/label.py:2: error: bad type', 'passed', 1]
])('%j, printed by a test that %s, gives %i signs', (line, status, expected) => {
  const [signs, session] = [new FailureSigns(), { finished: false }]
  signs.read(line, 1, session)
  signs.noteResult(session, status)
  expect(signs.end([], true).signs).toHaveLength(expected)
})

test.each([
  [8, 0],
  [9, 1]
])('after a warning in line 7, an indented error in line %i gives %i signs', (position, expected) => {
  const signs = new FailureSigns()
  signs.read("cart.c:3:7: warning: unused variable 'error'", 7)
  signs.read('  int error;', position)
  expect(signs.end([], true).signs).toHaveLength(expected)
})
