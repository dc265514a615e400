import { readLog } from '../../src/read/logs/read-log.ts'
import { DEFAULT_CONFIG } from '../../src/model/config.ts'
import { failedNames, scene } from './scenes.js'
import { withSymbolsRestored } from '../../src/read/console/code-pages.ts'

test.each([
  ['code page 437', ' Γ£ô Cart ΓÇ║ sums Γ¥»', ' ✓ Cart › sums ❯'],
  ['code page 850', ' ÔØ» cart.spec.js ÔåÆ 95', ' ❯ cart.spec.js → 95'],
  ['Greek and French words', 'Γάτα Γ(n) CÔTÉ Ôter', 'Γάτα Γ(n) CÔTÉ Ôter']
])('symbols in %s', (_, saved, printed) => {
  expect(withSymbolsRestored(saved)).toBe(printed)
})

test('a garbled log names the same tests, wherever its chunks end', async () => {
  const clean = scene('playwright/fail')
  const garbled = Buffer.from(clean.replaceAll('›', 'ΓÇ║').replaceAll('✘', 'Γ£ÿ').replaceAll('✓', 'Γ£ô'))
  const chunks = Array.from({ length: Math.ceil(garbled.length / 7) }, (_, at) => garbled.subarray(at * 7, at * 7 + 7))
  const namesIn = async parts => failedNames((await readLog(parts, DEFAULT_CONFIG)).sections[0])
  const names = await namesIn([Buffer.from(clean)])
  expect(names).toHaveLength(2)
  expect(await namesIn([garbled])).toEqual(names)
  expect(await namesIn(chunks)).toEqual(names)
})
