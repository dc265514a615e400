const GRAM = 4
const MASK = 2 ** (5 * GRAM) - 1
const LITERAL = /^[\w :@=>-]{3,}$/

/** The last four characters, at five bits each. That drops the letter case, and confuses only rare pairs. */
const roll = (hash: number, code: number): number => ((hash << 5) | (code & 31)) & MASK

/**
 * Tests for a pattern that is a long list of alternatives and ignores case. The engine would try each word at each
 * position, so the plain words are looked up by their first letters instead, which is several times faster.
 */
export function wordFilter({ source }: RegExp): (line: string) => boolean {
  const alternatives = source.split('|')
  const others = new RegExp(alternatives.filter(word => !LITERAL.test(word)).join('|') || '(?!)', 'i')
  const wordsByHash = new Map<number, string[]>()
  const known = new Uint8Array((MASK + 1) / 8)
  for (const word of alternatives.filter(text => LITERAL.test(text))) {
    const start = [...word.slice(0, GRAM)].reduce((hash, letter) => roll(hash, letter.charCodeAt(0)), 0)
    // Any character may follow a word of three letters.
    for (const hash of word.length < GRAM ? Array.from({ length: 32 }, (_, code) => roll(start, code)) : [start]) {
      wordsByHash.set(hash, [...(wordsByHash.get(hash) ?? []), word.toLowerCase()])
      known[hash >> 3] = (known[hash >> 3] ?? 0) | (1 << (hash & 7))
    }
  }
  let bytes = Buffer.allocUnsafe(1024)
  const hasWord = (line: string, hash: number, at: number): boolean =>
    at >= 0 && (wordsByHash.get(hash) ?? []).some(word => line.slice(at, at + word.length).toLowerCase() === word)
  return line => {
    // Bytes are read faster than the characters of a slice. A wide character loses its high byte, which `hasWord` sees.
    if (line.length > bytes.length) bytes = Buffer.allocUnsafe(line.length)
    const length = bytes.write(line, 'latin1')
    let hash = 0
    for (let at = 0; at < length; at++) {
      hash = roll(hash, bytes[at] ?? 0)
      if ((known[hash >> 3] ?? 0) & (1 << (hash & 7)) && hasWord(line, hash, at + 1 - GRAM)) return true
    }
    return hasWord(line, roll(hash, 0), line.length + 1 - GRAM) || others.test(line)
  }
}
