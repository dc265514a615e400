import { createHash } from 'node:crypto'

/** Stands for a text that is compared but not kept. */
export const hashOf = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 32)

/** Two multiplicative hashes in one number of 52 bits. It stands for a name where a set of the names would cost too much. */
export function numberOf(text: string, seed = 0): number {
  let high = seed | 0
  let low = seed | 0
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at)
    high = Math.imul(high ^ code, 0x01000193)
    low = Math.imul(low ^ code, 0x5bd1e995)
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0)
}

export function areDistinct(numbers: number[]): boolean {
  const sorted = new Float64Array(numbers).sort()
  return sorted.every((number, index) => number !== sorted[index + 1])
}
