import { MASK } from './values.ts'

/** Where a credential stands in a text. */
export type Span = [start: number, end: number]

export const spanOf = ({ 0: match, index }: RegExpExecArray): Span => [index, index + match.length]

/** Spans may overlap, and come in any order. */
export function maskSpans(text: string, spans: Span[]): string {
  if (spans.length === 0) return text
  let masked = ''
  let copiedTo = 0
  for (const [start, end] of spans.toSorted(([a], [b]) => a - b)) {
    if (start > copiedTo || masked === '') masked += text.slice(copiedTo, start) + MASK
    copiedTo = Math.max(copiedTo, end)
  }
  return masked + text.slice(copiedTo)
}

/** Every place at which the value stands, other than inside a longer word. */
export function occurrencesOf(value: string, text: string): Span[] {
  const spans: Span[] = []
  for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + value.length)) {
    const end = start + value.length
    if (!/\w/.test(text.charAt(start - 1) + text.charAt(end))) spans.push([start, end])
  }
  return spans
}
