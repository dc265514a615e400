import { FailureSigns, lineHash } from '../../src/read/console/failure-signs.ts'
import { SIGN_HINT, SIGNS } from '../../src/read/console/failure-signs-table.ts'

test.each(SIGNS.map(row => [row.example, row]))('%s is a sign of failure', (example, { pattern }) => {
  const signs = new FailureSigns()
  signs.read(example)
  expect(example).toMatch(pattern)
  expect(example).toMatch(SIGN_HINT)
  expect(signs.end(true).signs).toMatchObject([{ text: example }])
})

test('the hash of a line is the one that stored digests hold', () => {
  expect(lineHash('/home/ci/shop/label.py:12: error: 3 bad types at 10:15:02')).toBe(3368321810)
})

test.each([
  ['Error: the cart is empty', 'passed', 0],
  ['Error: the cart is empty', 'failed', 1],
  ['shop/label.py:2: error: bad type', 'passed', 1]
])('%j, printed by a test that %s, gives %i signs', (line, status, expected) => {
  const [signs, session] = [new FailureSigns(), { finished: false }]
  signs.read(line, 1, session)
  signs.noteResult(session, status)
  expect(signs.end(true).signs).toHaveLength(expected)
})

test.each([
  [8, 0],
  [9, 1]
])('after a warning in line 7, an indented error in line %i gives %i signs', (position, expected) => {
  const signs = new FailureSigns()
  signs.read("cart.c:3:7: warning: unused variable 'error'", 7)
  signs.read('  int error;', position)
  expect(signs.end(true).signs).toHaveLength(expected)
})
