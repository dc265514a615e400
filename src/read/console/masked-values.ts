import { hashOf } from '../../text/hash.ts'
import { MASK } from '../../text/secrets/values.ts'

/** What each mask of a line stands for. */
function valuesBehind(masked: string, original: string): string[] {
  const [first = '', ...rest] = masked.split(MASK)
  let from = first.length
  return rest.map((part, index) => {
    const found = index === rest.length - 1 ? original.length - part.length : original.indexOf(part, from)
    const value = original.slice(from, found < from ? undefined : found)
    from += value.length + part.length
    return value
  })
}

/**
 * A hash of the values that were masked as credentials in the compared lines, since two failures may differ only there.
 * `masked` is `original` after masking, line for line, and each compared line is a part of one of them.
 */
export function hashOfMaskedValues(original: string[], masked: string[], compared: string[]): string | undefined {
  const withMask = compared.filter(line => line.includes(MASK))
  if (withMask.length === 0) return undefined
  const whole = new Set(withMask)
  const isCompared = (line: string): boolean => whole.has(line.trim()) || withMask.some(part => line.includes(part))
  const values = masked.flatMap((line, at) =>
    line !== original[at] && isCompared(line) ? valuesBehind(line, original[at] ?? '') : []
  )
  return values.length > 0 ? hashOf([...new Set(values)].join('\n')) : undefined
}
