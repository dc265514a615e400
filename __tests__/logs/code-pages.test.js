import { withSymbolsRestored } from '../../src/output/code-pages.ts'

test.each([
  ['code page 437', ' Γ£ô Cart ΓÇ║ sums Γ¥»', ' ✓ Cart › sums ❯'],
  ['code page 850', ' ÔØ» cart.spec.js ÔåÆ 95', ' ❯ cart.spec.js → 95'],
  ['Greek and French words', 'Γάτα Γ(n) CÔTÉ Ôter', 'Γάτα Γ(n) CÔTÉ Ôter']
])('symbols in %s', (_, saved, printed) => {
  expect(withSymbolsRestored(saved)).toBe(printed)
})
