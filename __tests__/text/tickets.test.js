import { citesTicket } from '../../src/text/tickets.ts'

test.each([
  ['T-5', 'T-5', true],
  ['rocm-1016 fixed in develop.', 'ROCM-1016', true],
  ['see https://example.com/browse/T-5.', 'T-5', true],
  ['42', '#42', true],
  ['TODO(#42): hangs', '42', true],
  ['https://example.com/acme/libs/issues/42', '42', true],
  ['T-50', 'T-5', false],
  ['AT-5', 'T-5', false],
  ['T-5.1', 'T-5', false],
  ['T-42', '42', false],
  ['42 min', '42', false],
  ['#421', '42', false],
  ['other/repository#42', '42', false]
])('%j cites %s: %s', (text, ticket, expected) => {
  expect(citesTicket(text, ticket)).toBe(expected)
})
