import type { PlacedLine, Tail } from '../console/tail.ts'

/** A gap counts as at most this many lines. */
const LONGEST_GAP = 120

/**
 * The lines in which a step's headline is looked for: its last lines, and before them what was kept of the rest, from
 * position `from` on. Blank lines fill the gaps, so that a line far from the end still ranks lower.
 */
export function headlineLines(tail: Tail, kept: PlacedLine[], from: number): string[] {
  const last = tail.since(from)
  const end = tail.count - last.length
  const inRange = kept.filter(({ position }) => position >= from && position < end)
  const earlier = [...new Map(inRange.map(({ position, text }) => [position, text]))].sort(([a], [b]) => a - b)
  const spaced = earlier.flatMap(([position, text], at) => {
    const skipped = (earlier[at + 1]?.[0] ?? end) - position - 1
    return [text, ...Array<string>(Math.min(skipped, LONGEST_GAP)).fill('')]
  })
  return [...spaced, ...last]
}
