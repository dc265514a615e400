import fc from 'fast-check'
import { fingerprintTexts } from '../../src/judge/compare/failures/fingerprint-texts.ts'
import { fingerprintOf } from '../../src/judge/compare/failures/fingerprint.ts'

test('the quick text of a failure is the text of its fingerprint', () => {
  const before = fc.constantFrom(
    'actual:',
    'device',
    'line',
    'took',
    'status ==',
    'error',
    'v',
    'at',
    '/tmp/a',
    '12:30',
    '\n'
  )
  const after = fc.constantFrom('', ' ms', ',', ')', '.3', 'e-5', 'f', ' vs', '\n')
  const fraction = fc.oneof(fc.nat(99), fc.constant('0123456789012'))
  // Failures of one shape differ only in their fractions, so all but the first are answered from memory.
  const shape = fc.array(fc.tuple(before, fc.constantFrom(0, -1, 200), after), { minLength: 1, maxLength: 4 })
  fc.assert(
    fc.property(shape, fc.array(fraction, { minLength: 2, maxLength: 4 }), (parts, fractions) => {
      const textOf = fingerprintTexts()
      for (const digits of fractions) {
        const message = parts.map(([word, whole, end], n) => `${word} ${whole}.${n % 2 ? 5 : digits}${end}`).join(' ')
        const failure = { kind: 'failure', message, excerpt: '' }
        expect(textOf(failure)).toBe(fingerprintOf(failure).text)
      }
    }),
    { seed: 1, numRuns: 2000 }
  )
})
