import { fingerprintTexts } from '../../../src/judge/compare/failures/fingerprint-texts.ts'
import { CODES, fingerprintOf } from '../../../src/judge/compare/failures/fingerprint.ts'
import { failureOf, placeOf } from './failure.js'

const location = placeOf('src/till.cc:4')

/** Masked messages are remembered, so each of these ends in a new address and is masked afresh. */
let address = 0x7f0000000000
const fingerprintFor = message => fingerprintOf(failureOf(`${message}\n0x${(address++).toString(16)}`))

test.each([
  ['whole numbers', 'Got 12, not -3', 'got #, not #', [12, -3]],
  ['fractions and exponents', 'got 10.25 and 2e10 and 3e-12.', 'got # and # and #.', [10.25, 2e10, 3e-12]],
  ['digits in names and versions', 'v12 12px 1.2.3', 'v12 12px 1.2.3', []],
  ['durations', 'took 12ms, 3 seconds', 'took <time>, <time>', []],
  ['a word that starts like a unit', 'saw 3 sheep', 'saw # sheep', [3]],
  ['a duration beside a limit', 'took 12ms > 10 ms\nran 5s', 'took #ms > # ms\nran <time>', [12, 10]],
  ['a duration beside an inclusive limit', '12s <= 10s', '#s <= #s', [12, 10]],
  ['codes', 'status 404, -11', 'status 404, -11', []],
  ['a fraction and a duration beside a code', 'status 404 at 1.5 after 3s', 'status 404 at # after <time>', [1.5]],
  ['the rounds of a loop', 'row 1\nend\nrow 2', 'row #\nend', [1, 2]]
])('the fingerprint of a message with %s', (_, message, text, values) => {
  expect(fingerprintFor(message)).toEqual({ text: `failure\n\n\n${text}\n<address>`, values, blank: false })
})

test.each(['assert', 'expected', 'exceeds', 'budget', 'too slow'])('a duration beside "%s" is a value', word => {
  expect(fingerprintFor(`${word} 12ms`).values).toEqual([12])
})

test.each([
  ...['status', 'code', 'errorcode', 'exitcode', 'returncode', 'exit_code', 'errno', 'signal', 'http', '== 204']
    .concat('hiperror', 'cudaerror', 'cublassuccess', 'error 5', 'error: #5')
    .map(text => [text, true]),
  ...['decode', 'codec', '== 205', '== 2000', 'error x', 'terror 5', 'hip error'].map(text => [text, false])
])('whether the whole numbers beside "%s" are codes', (text, expected) => {
  expect(CODES.test(text)).toBe(expected)
})

test("a fingerprint holds the kind, the file's name and the top frame", () => {
  const crash = { kind: 'crash', message: 'SIGSEGV', frame: 'pay', location: placeOf('C:\\src\\\\Till.cc:4') }
  expect(fingerprintOf(failureOf(crash)).text).toBe('crash\ntill.cc\npay\nsigsegv')
})

test("a timeout's fingerprint holds only its top frame", () => {
  expect(fingerprintOf(failureOf({ kind: 'timeout', message: 'step 12', frame: 'wait', location }))).toEqual({
    text: 'timeout\nwait',
    values: [],
    blank: false
  })
})

test.each([
  ['no message', {}, true],
  ['no message at a place', { location }, true],
  ['no message but a frame', { frame: 'pay' }, false],
  ['a crash with no message', { kind: 'crash' }, true],
  ['a crash with an exit code', { kind: 'crash', message: 'Exit code 139' }, false],
  ['the word Failed', { message: 'Failed' }, true],
  ['the word Failed at a place', { message: 'Failed', location }, false],
  ['an exit code', { message: 'Exit code 12' }, true],
  ['an exit code after a colon', { message: 'Exit code: -1' }, true],
  ['an error code', { message: 'Exited with error code 1' }, true],
  ['words before Failed', { message: 'payment failed' }, false],
  ['words after Failed', { message: 'failed to pay' }, false],
  ['a line that was cut short', { message: 'assert tot...' }, true],
  ['a line that was cut short at a place', { message: 'assert tot...', location }, false],
  ['dots inside a line', { message: 'a ... b' }, false],
  ['dots after several lines', { message: 'no till\nsee...' }, false]
])('whether a failure says nothing: %s', (_, fields, blank) => {
  expect(fingerprintOf(failureOf(fields)).blank).toBe(blank)
})

test('failures with one message share its masking, until 10,000 others have come', () => {
  const message = `got ${address++}`
  const valuesAfter = others => {
    for (let count = 0; count < others; count++) fingerprintFor('')
    return fingerprintOf(failureOf(message)).values
  }
  const [first, second, third, last] = [0, 1, 1, 10_000].map(valuesAfter)
  // The memory may fill up between two of the first three.
  expect([first, third].includes(second)).toBe(true)
  expect(last).not.toBe(third)
})

describe('the quick text of a fingerprint', () => {
  test.each([
    ['the kind', { kind: 'crash' }],
    ['the file', { location }],
    ['the frame', { frame: 'pay' }],
    ['the message', { message: 'had 1.5' }]
  ])('tells apart failures that differ in %s', (_, fields) => {
    const textOf = fingerprintTexts()
    const failures = [failureOf('got 1.5'), failureOf({ message: 'got 1.5', ...fields })]
    expect(failures.map(textOf)).toEqual(failures.map(failure => fingerprintOf(failure).text))
  })

  test.each([
    ['a version', 'needs 1.2.3', 'needs 1.2.3'],
    ['a name', 'needs v1.25', 'needs v1.25'],
    ['a number that starts a name', 'needs 1.25x', 'needs 1.25x'],
    ['a masked line number', 'line 1.25', 'line #.25']
  ])('keeps the fraction of %s', (_, message, text) => {
    expect(fingerprintTexts()(failureOf(message))).toBe(`failure\n\n\n${text}`)
  })

  test('is worked out once for failures that differ only in fractions', () => {
    const textOf = fingerprintTexts()
    let copies = 0
    const counted = message => Object.defineProperty(failureOf(message), 'excerpt', { get: () => String(++copies) })
    const texts = ['got 10.25, -1.5 (of 2.5)', 'got 10.75, -1.125 (of 2.75)'].map(counted).map(textOf)
    expect(texts).toEqual(Array(2).fill('failure\n\n\ngot #, # (of #)'))
    expect(copies).toBe(1)
  })
})
