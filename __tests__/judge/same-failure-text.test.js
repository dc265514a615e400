import { isSameFailure } from '../../src/judge/compare/failures/same-failure.ts'
import { lineMapper } from '../../src/judge/compare/failures/line-map.ts'
import { linesOf } from '../../src/read/reports/failures.ts'
import { describe as describeFailure } from '../../src/read/console/describe.ts'

const failureOf = text => describeFailure('failure', linesOf(text))
const isSame = (now, before) => isSameFailure(failureOf(now), failureOf(before))
const rows = (count, row) => Array.from({ length: count }, (_, n) => row(n)).join('\n')
/** A different word of letters for each number. */
const wordOf = n => String(n).replace(/\d/g, digit => 'bcdfghjklm'[digit])
const compile = root => rows(200, n => `-I${root}/shop/lib${n}/include`).replaceAll('\n', ' ')
const traceback = (...ending) =>
  ['Traceback (most recent call last):', '  File "test_shop.py", line 4, in test_pays', '    pay()', ...ending].join(
    '\n'
  )
const listing = marked =>
  [
    '    def test_pays():',
    ...['assert till.open', 'pay()', 'assert till.open']
      .map((line, at) => `${at === marked ? '>' : ' '}       ${line}`)
      .slice(0, marked + 1),
    'E       assert 0'
  ].join('\n')

test.each([
  ['a measurement within its bounds', 'accuracy 0.94 is below 0.95', 'accuracy 0.93 is below 0.95'],
  ['a measurement that improved', 'accuracy 0.949 is below 0.95', 'accuracy 0.5 is below 0.95'],
  ['a whole number beside a limit', 'assert 160 < 100', 'assert 140 < 100'],
  ["an object's hash code", 'no row for shop.Cart@1b6d3586', 'no row for shop.Cart@4554617c'],
  ['an address', 'assert <Cart at 0x7f01a2b3c4d0> is None', 'assert <Cart at 0x7fe9d8c7b6a0> is None'],
  ['a port', 'no answer from localhost:41234', 'no answer from localhost:20080'],
  ['the kind of space after the sign of a diff', '-\u00a0\t"a",\n+\u00a0\t"b",', '- \t"a",\n+ \t"b",'],
  ['the last digits of a sum', 'assert 0.30000012 == 0.3', 'assert 0.30000024 == 0.3'],
  ['a random name inside a temporary folder', "no '/tmp/run-a81/job-77/out.txt'", "no '/tmp/run-zz7/job-12/out.txt'"],
  ['a free port in a comparison', 'expected 200 from localhost:41234', 'expected 200 from localhost:50001'],
  [
    'a UUID that is made from the time',
    ...['08cac470-06d0-11f2-ac5e-b55c5341f33e', 'ee1a85d4-06cf-11f2-9a32-6743e4d4be98'].map(
      id => `assert None == '${id}'`
    )
  ],
  ['a process', 'expected pid 4312 to exit', 'expected pid 77 to exit'],
  ['a temporary folder', "no '/tmp/run-a81/out.txt'", "no '/tmp/run-zz7/out.txt'"],
  ['a duration', 'gave up after 12.5s', 'gave up after 90s'],
  ["a log line's time", '2026-03-01 10:00:01,120 ERROR no till', '2026-04-02 11:30:09,007 ERROR no till'],
  ['a place in any file', '/a/work/t/fold.test:4:8: error: no match', '/b/c/work/t/fold.test:2:8: error: no match'],
  [
    "the order of a dictionary's items",
    "Differing items:\n{'a': 1} != {'a': 2}\n{'b': 3} != {'b': 4}",
    "Differing items:\n{'b': 3} != {'b': 4}\n{'a': 1} != {'a': 2}"
  ],
  ["a doctest's line numbers", '012     >>> total()\nExpected:\n    3', '019     >>> total()\nExpected:\n    3'],
  ['the checkout in a very long line', `c++ ${compile('/home/runner/work')}`, `c++ ${compile('/srv/ci/_work')}`]
])('a failure is the same with a difference in %s', (_, now, before) => {
  expect(isSame(now, before)).toBe(true)
})

test.each([
  ['a measurement far from its limit', 'accuracy 0.5 is below 0.95', 'accuracy 0.949 is below 0.95'],
  ['a measurement under its limit', 'Expected: >= 0.95\nReceived: 0.6', 'Expected: >= 0.95\nReceived: 0.94'],
  ['a share far from 1', 'accuracy too low: 0.5', 'accuracy too low: 0.949'],
  ['the side on which a limit is missed', '0.8577 is not within 0.001 of 0.866', '0.8755 is not within 0.001 of 0.866'],
  ['a short fraction that had to be equal', 'assert 12.5 == 10.0', 'assert 11.5 == 10.0'],
  ['a short fraction that had to be almost equal', '10.9 != 10 within 7 places', '10.5 != 10 within 7 places'],
  ['a fraction in the failing source', ...['2.5', '3.5'].map(kg => `>       assert fits(${kg})\nE       assert 3 < 2`)],
  ['a duration that is compared', 'the delay is 27s, should be 3s', 'the delay is 6s, should be 3s'],
  ['a duration under a label', 'Got:\n    90 seconds', 'Got:\n    12 seconds'],
  ['a duration in a diff', '-12 ms\n+3 ms', '-99 ms\n+3 ms'],
  ['a no-break space inside a value', '- 1\u00a0000', '- 1 000'],
  ["a service's port", 'no answer from localhost:6379', 'no answer from localhost:5432'],
  ['a plain name in a temporary path', "no '/tmp/run-a81/cache/out.txt'", "no '/tmp/run-zz7/logs/out.txt'"],
  ['a revision after an at sign', 'cannot load shop@1b6d358', 'cannot load shop@4554617'],
  ['the order inside a string', `got '{"b": 2, "a": 1}'`, `got '{"a": 1, "b": 2}'`],
  ['a count', 'expected 100 items, got 98', 'expected 100 items, got 99'],
  ['a count of failures', 'FAILED (failures=2)', 'FAILED (failures=1)'],
  ['a large number', 'assert 3735928559 == 1', 'assert 3405691582 == 1'],
  ['a checksum', 'crc is 0x8a9136aa', 'crc is 0x62a8ab43'],
  ['a digest', `got ${'9f2c'.repeat(8)}`, `got ${'1ab7'.repeat(8)}`],
  ['a date', "assert '2026-03-01T10:00:00' == due", "assert '2026-03-02T10:00:00' == due"],
  ['a time as an object', 'got datetime(2026, 1, 2, 10, 25, 9, 365012)', 'got datetime(2026, 1, 1, 8, 2, 41, 77)'],
  ['a version', "assert '3.12' == '4'", "assert '3.11' == '4'"],
  ['the case of a letter', "assert 'Cart' == 'till'", "assert 'cart' == 'till'"],
  ['a port under test', "assert Url(port=81) == 'x'", "assert Url(port=82) == 'x'"],
  ['a place under test', "expected 'a.js:1:5' to be empty", "expected 'a.js:2:5' to be empty"],
  ['a masked credential', 'bad login: password=Kq81mZp02xLw', 'bad login: password=Vb55tRn93cHd'],
  ['the end of a long line', `${'cmd '.repeat(200)}died with SIGSEGV`, `${'cmd '.repeat(200)}returned status 1`],
  ...[10_000, 100_000].map(length => [
    `the middle of a line of ${length} characters`,
    ...['left', 'lift'].map(word => `${'x '.repeat(length / 4)}${word} ${'y '.repeat(length / 4)}`)
  ]),
  ...[200, 20_000].map(count => [
    `the middle of ${count} lines`,
    ...['left', 'lift'].map(word => rows(count, n => `row ${n === count / 2 ? word : wordOf(n)}`))
  ]),
  ["an exception's indented line", traceback('Invalid: fields', '  price'), traceback('Invalid: fields', '  name')],
  ['an earlier exception', ...['KeyError', 'OSError'].map(error => `${traceback(error)}\n${traceback('NoSale')}`)],
  ['which of two equal lines is marked', listing(0), listing(2)]
])('a failure is another with a difference in %s', (_, now, before) => {
  expect(isSame(before, before)).toBe(true)
  expect(isSame(now, before)).toBe(false)
})

describe('with no source, a failure at another line', () => {
  const thrown = (message, ...lines) =>
    [message, ...lines.map((line, n) => `\tat shop.CartTest.step${wordOf(n)}(CartTest.java:${line})`)].join('\n')
  const [STOCK, TELLING] = ['AssertionError: expected: <true> but was: <false>', 'AssertionError: 12 coins are left']

  test('is the same if its message tells the check', () => {
    expect(isSame(thrown(TELLING, 30), thrown(TELLING, 20))).toBe(true)
  })

  test.each([
    ["AssertionError: 'NaN' !== null", false],
    ['AssertionError: expected: <null> but was: <free>', false],
    ["AssertionError: expected 'free' to be undefined", false],
    ['expect(received).toBeGreaterThan(expected)\nExpected: 0', false],
    ["AssertionError: null !== '12 coins'", true],
    ['AssertionError: expected: <free> but was: <null>', true]
  ])('is told by what it expects and not by what it got: %j is the same: %s', (message, same) => {
    expect(isSame(thrown(message, 30), thrown(message, 20))).toBe(same)
  })

  test("is another if its message could be any check's", () => {
    expect(isSame(thrown(STOCK, 30), thrown(STOCK, 20))).toBe(false)
    expect(isSame(thrown(STOCK, 20, 55), thrown(STOCK, 20, 50))).toBe(false)
  })
})

test.each([
  ['after new lines', 'a|ok|b|ok', 'new|new|a|ok|b|ok', [3, 4, 5, 6]],
  ['when two tests change places', 'a|ok|b|ok', 'b|ok|a|ok', [3, 4, 1, 2]],
  ['when it is edited or gone', 'a|b|c|d', 'a|B|c', [1, 2, 3, undefined]]
])('a line is followed %s', (_, before, now, lines) => {
  expect([1, 2, 3, 4].map(lineMapper(before.replaceAll('|', '\n'), now.replaceAll('|', '\n')))).toEqual(lines)
})
