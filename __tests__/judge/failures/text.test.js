import { wholeHashOf } from '../../../src/judge/compare/failures/hash.ts'
import { differenceInText } from '../../../src/judge/compare/failures/text.ts'
import { failureOf, firstLineDiffers } from './failure.js'

/** Compares a failure with the first of the base's, each of which is from a run of its own. */
function differenceOf(now, base, sameOrigin = true) {
  const samples = base.map((fields, runId) => ({ failure: failureOf(fields), runId, startedAt: runId + 1 }))
  return differenceInText(failureOf(now), samples[0].failure, { samples: () => samples, sameOrigin })
}
const isSame = (now, ...base) => differenceOf(now, base) === undefined
/** Whether the `#` of a text may be a little greater than on the base. */
const mayGrow = (text, now, before) => isSame(text.replace('#', now), text.replace('#', before))
const countMayGrow = text => mayGrow(text, '160', '140')
const fractionMayGrow = text => mayGrow(text, '0.52', '0.51')
const SAME = undefined

describe('a whole number', () => {
  test.each(
    '<,<=,>,>=,exceeds,budget,limit,Threshold,tolerance,within,below,above,at most,at least,less than,greaterThan,more than'.split(
      ','
    )
  )('is a measurement beside "%s"', limit => expect(countMayGrow(`count # ${limit} 100`)).toBe(true))

  test.each(['of', '->', 'limit=', 'unlimited', 'at'])('is no measurement beside "%s"', word =>
    expect(countMayGrow(`count # ${word} 100`)).toBe(false)
  )

  test.each([
    ['in an equation', 'limit: # == 100', false],
    ['in an inequation', 'limit: # != 100', false],
    ['after a plain sign', 'limit: count = #', true],
    ['alone, two lines under a limit', 'limit\na\ncount #', true],
    ['alone, three lines under a limit', 'limit\na\nb\ncount #', false],
    ['alone, two lines above a limit', 'count #\na\nlimit', true],
    ['alone, three lines above a limit', 'count #\na\nb\nlimit', false],
    ['with another number, under a limit', 'limit\n# of 100', false],
    ['as a duration', 'expected a reply, took #ms', true],
    ['as a duration that had to be equal', 'expected #ms to equal 100ms', false],
    ['as a status', 'Status # above 100', false]
  ])('may or may not differ %s', (_, text, expected) => expect(countMayGrow(text)).toBe(expected))

  test.each([
    ['a negative signal', 'signal # below 0', '-11', '-9', false],
    ['numbers too long for codes', 'status: # above 1000', '1600', '1400', true],
    ['one number too long for a code', 'status: # above 900', '1000', '999', true]
  ])('is or is not a code: %s', (_, text, now, before, expected) => expect(mayGrow(text, now, before)).toBe(expected))

  test('is no code for a word in the context', () => {
    const [now, before] = [160, 140].map(count => ({ message: `count ${count} above 100`, context: 'status()' }))
    expect(isSame(now, before)).toBe(true)
  })
})

describe('a short fraction', () => {
  test.each([
    ...['a == b', 'a != b', 'a === b', 'not Equal', 'toBe(x)', 'to be 3', 'to be -3', 'want', 'wanted', 'but was'],
    ...['but got', 'actual: x', 'Got: x']
  ])('must be equal after "%s"', words => expect(fractionMayGrow(`sum\n${words}\nvalue #`)).toBe(false))

  test.each(['a = b', 'a==b', 'to be small', 'unwanted', 'the actual: x'])('is a measurement after "%s"', words =>
    expect(fractionMayGrow(`sum\n${words}\nvalue #`)).toBe(true)
  )

  test.each('± +/- approx Almost close near delta epsilon places under atol rtol within'.split(' '))(
    'is a measurement if "%s" says that near would do',
    word => expect(fractionMayGrow(`not equal ${word}\nvalue #`)).toBe(true)
  )

  test.each([
    ['beside words that only look approximate', 'not equal thunder atoll\nvalue #'],
    ['in an equation, whatever other lines say', 'approx\n# == 0.4'],
    ['in a name', 'needs version #']
  ])('must be equal %s', (_, text) => expect(fractionMayGrow(text)).toBe(false))

  test('must be equal in the context', () => {
    expect(isSame({ message: 'sum', context: 'check(0.52)' }, { message: 'sum', context: 'check(0.51)' })).toBe(false)
  })
})

test.each([
  ['five digits that had to be equal', 'not equal: #', '0.1235', '0.1234', false],
  ['six digits, as a sum has', 'not equal: #', '0.12346', '0.12345', true],
  ['a sum that came out round once', 'not equal: #', '0.125', '0.12499', true],
  ['few digits and an exponent', 'not equal: #', '1.235e-10', '1.234e-10', false],
  ['a fraction that came out whole once', 'value #', '2', '2.5', true],
  ['a negative exponent', 'value #', '3e-3', '2e-3', true],
  ['a word that only reads like an exponent', 'value #', '3e3', '2e3', false],
  ['a miss that grew a little', 'error # exceeds 0.01', '0.013', '0.012', true],
  ['a miss that grew nine times', 'error # exceeds 0.01', '0.019', '0.011', false],
  ['a miss of a limit in another line', 'error #\nlimit: 0.01', '0.019', '0.011', false],
  ['a miss of a limit, not of a later round', '# > 0.01\n0.5 > 0.01\n0.011 > 0.01', '0.019', '0.011', false],
  ['a share that fell far from 1', 'accuracy #', '0.5', '0.94', false]
])('whether a number may differ: %s', (_, text, now, before, expected) => {
  expect(mayGrow(text, now, before)).toBe(expected)
})

test.each([
  ['a word', 'a\ngot fig', ['a\ngot pear'], ['got fig', 'got pear']],
  ['punctuation', 'a\nb!', ['a\nb.'], ['b!', 'b.']],
  ['punctuation that varies', 'a;', ['a.', 'a!'], ['a;', 'a.']],
  ['a further line', 'a\nb 1', ['a'], ['b 1', undefined]],
  ['a missing line', 'a', ['a\nb 1'], [undefined, 'b 1']],
  ['a count that varies', 'got 6 rows', ['got 4 rows', 'got 5 rows'], SAME],
  ['a steady count beside one that varies', 'got 6 of 9', ['got 4 of 8', 'got 5 of 8'], ['got 6 of 9', 'got 4 of 8']],
  [
    'a count that varies only in another failure',
    'got 6 rows',
    ['got 4 rows', 'got 5 rows!'],
    ['got 6 rows', 'got 4 rows']
  ],
  [
    'a count that varies only in a clipped failure',
    'got 6 rows',
    ['got 4 rows', { message: 'got 5 rows', hash: 'x' }],
    ['got 6 rows', 'got 4 rows']
  ],
  ['a key that varies beside a limit', 'key ff31 above', ['key 1234 above', 'key ab12 above'], SAME],
  ['a status that varies', 'status 502', ['status 500', 'status 503'], ['status 502', 'status 500']],
  ['the second round of a loop', 'row 1\nrow 3', ['row 1\nrow 2'], ['row 3', 'row 2']],
  ['a steady round after one that varies', 'row 3\nrow 8', ['row 1\nrow 7', 'row 2\nrow 7'], ['row 8', 'row 7']],
  ['a round that varies before a steady one', 'row 3\nrow 7', ['row 1\nrow 7', 'row 2\nrow 7'], SAME],
  ['a further round', 'row 1\nrow 2', ['row 1'], ['row 2', undefined]],
  ['a missing round', 'row 1', ['row 1\nrow 2'], [undefined, 'row 2']],
  ['other rounds', 'row 5\nrow 6', ['row 1'], ['row 5', 'row 1']],
  ['a line that is printed once more', 'bad\nbad', ['bad', 'bad'], ['bad', undefined]],
  ['a line that is printed any number of times', 'bad\nbad\nbad', ['bad', 'bad\nbad'], SAME],
  ['a steady count in rounds that vary', '4 of 9', ['1 of 8\n2 of 8', '3 of 8'], ['4 of 9', '1 of 8']],
  ['rounds that vary in number', 'row 4\nrow 5\nrow 6', ['row 1\nrow 2', 'row 3'], SAME],
  ['rounds that vary in number, taken together', 'row 4\nrow 500', ['row 1\nrow 2', 'row 90'], SAME],
  [
    'a late round with a value out of range',
    'row 1\nrow 2\nrow 5000',
    ['row 1\nrow 2', 'row 3'],
    ['row 5000', undefined]
  ],
  ['as many rounds as the newest commit has', 'bad\nbad\nn 4', ['bad\nbad\nn 1', 'bad\nn 2', 'bad\nn 3'], SAME],
  ['an order that varies', 'c?\nb!\na.', ['a.\nb!\nc?', 'b!\na.\nc?'], SAME],
  ['an order that is steady', 'b!\na.', ['a.\nb!', 'a.\nb!'], ['b!', 'a.']],
  ['an order that one run shows', 'b!\na.', ['a.\nb!'], ['b!', 'a.']],
  ['an order that only another failure changes', 'b!\na.', ['a.\nb!', 'c?'], ['b!', 'a.']],
  ['a new line among lines whose order varies', 'c?\na.', ['a.\nb!', 'b!\na.'], ['c?', 'a.']],
  ['the context', { message: 'a', context: 'b' }, [{ message: 'a', context: 'c' }], ['b', 'c']],
  ['the clipped part of the message', { whole: { message: 'b' } }, [{ whole: { message: 'c' } }], ['b', 'c']],
  ['the clipped part of the context', { whole: { context: 'b' } }, [{ whole: { context: 'c' } }], ['b', 'c']]
])('the first line that differs, for %s', (_, now, base, lines) => {
  expect(differenceOf(now, base)).toBe(lines && firstLineDiffers(...lines))
})

const [a, b] = ['a', 'b'].map(letter => count => letter.repeat(count))

test.each([
  ['is whole up to 140 characters', `${a(138)} x`, `${a(138)} y`, `${a(138)} x`, `${a(138)} y`],
  ['starts 50 characters before the difference', `${a(139)} x`, `${a(139)} y`, `…${a(49)} x`, `…${a(49)} y`],
  ['ends after 140 characters', `x ${b(139)}`, `y ${b(138)}`, `x ${b(138)}…`, `y ${b(138)}`],
  [
    'is clipped at both ends',
    `${a(99)} x ${b(89)}`,
    `${a(99)} y ${b(88)}`,
    `…${a(49)} x ${b(88)}…`,
    `…${a(49)} y ${b(88)}`
  ],
  ['is clipped like the longer one', a(99), `${a(99)} ${b(50)}`, `…${a(50)}`, `…${a(50)} ${b(50)}`],
  ['is clipped if it is long only here', `${a(99)} ${b(50)}`, a(99), `…${a(50)} ${b(50)}`, `…${a(50)}`],
  ['is shown from its start if the base lacks it', a(141), '', `${a(140)}…`, undefined],
  ['is shown from its start if only the base has it', '', a(141), undefined, `${a(140)}…`]
])('a line that differs %s', (_, now, before, shownNow, shownBefore) => {
  expect(differenceOf(now, [before])).toBe(firstLineDiffers(shownNow, shownBefore))
})

const CREDENTIAL = 'It differs from the base in a value that is masked as a credential.'
const DROPPED = 'It differs from the base in the numbers of lines that are too many to keep.'
const dropped = hash => `row 1\n… repeated lines, hashed as ${hash}`
const timeout = fields => ({ kind: 'timeout', ...fields })

test.each([
  ['another credential', { credentials: 'x' }, [{ credentials: 'y' }], CREDENTIAL],
  ['a credential that the base lacks', { credentials: 'x' }, [{}], CREDENTIAL],
  ['a steady credential', { credentials: 'x' }, [{ credentials: 'y' }, { credentials: 'y' }], CREDENTIAL],
  ['a credential that varies', { credentials: 'x' }, [{ credentials: 'y' }, { credentials: 'z' }], SAME],
  ['other dropped lines', dropped('x'), [dropped('y')], DROPPED],
  ['dropped lines that vary', dropped('x'), [dropped('y'), dropped('z')], SAME],
  ['more repeats', { repeats: 3 }, [{}], 'It repeats 3 of its lines here, and 0 on the base.'],
  ['repeats that vary', { repeats: 3 }, [{ repeats: 1 }, { repeats: 2 }], SAME],
  ['repeats that an old digest did not count', { repeats: 3 }, [{ fromOldDigest: true }], SAME],
  ['repeats before a timeout', timeout({ repeats: 3 }), [timeout()], SAME],
  ['more repeats of another line', { message: 'x', repeats: 3 }, ['y'], firstLineDiffers('x', 'y')]
])('the difference beside the lines, for %s', (_, now, base, difference) => {
  expect(differenceOf(now, base)).toBe(difference)
})

test('a log and a report need not repeat the same lines', () => {
  expect(differenceOf({ repeats: 3 }, [{}], false)).toBe(SAME)
})

const refused = port => `no till\nrefused by localhost:${port}`
const lost = number => `Every failure on the base prints \`${number}\`, and this one does not.`
const pointers = text => ['0x7f01a2b3c4d0', '0x7f99a2b3c4d0', '0x7f99a2b3c4d0'].map(pointer => `${text}${pointer}`)

test.each([
  ['a port that one run prints', [50001, 41234].map(refused), SAME],
  ['a port that every run prints', [50001, 41234, 41234].map(refused), lost('localhost:41234')],
  ['a port that only some runs print', [50001, 41234, 41234, 42000].map(refused), SAME],
  ['a port that this run prints too', ['1s', '2s', '3s'].map(time => `${refused(41234)} after ${time}`), SAME],
  ['a port before a timeout', [50001, 41234, 41234].map(port => timeout({ message: refused(port) })), SAME],
  ['a compared pointer that every run prints', pointers('expected '), lost('0x7f99a2b3c4d0')],
  ['a pointer outside the comparison', pointers('expected a till\nfound '), SAME]
])('the difference in masked numbers, for %s', (_, [now, ...base], difference) => {
  expect(differenceOf(now, base)).toBe(difference)
})

const UNPROVEN = "The base's digest does not hold all of this failure's text, and its log was not read."
const clipped = ending => ({ message: 'start', whole: { message: `start\n${ending}`, context: '' } })
const inDigest = { message: 'start', hash: wholeHashOf(failureOf(clipped('end'))) }

test.each([
  ['the same whole text', clipped('end'), inDigest, SAME],
  ['another ending', clipped('other'), inDigest, UNPROVEN],
  ['only the start', 'start', inDigest, UNPROVEN],
  ['another start', 'other', inDigest, firstLineDiffers('other', 'start')],
  ['a hash that was lost', 'start', { message: 'start', hash: '' }, UNPROVEN]
])('the difference from a digest that kept a hash, for %s', (_, now, before, difference) => {
  expect(differenceOf(now, [before])).toBe(difference)
})

test("an identical failure needs none of the base's other failures", () => {
  const samples = () => {
    throw new Error('The samples were asked for.')
  }
  expect(differenceInText(failureOf('a'), failureOf('a'), { samples, sameOrigin: true })).toBe(SAME)
})
