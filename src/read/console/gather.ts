import { memoize } from '../../model/collections.ts'
import { hashOf } from '../../text/hash.ts'
import { indentOf } from '../../text/plain-text.ts'
import { causeScore, ERROR_SCORE, shapeOf } from './cause.ts'
import { detach } from './lines.ts'

/** The placeholder for dropped lines. "Repeated" lines differ from a kept line only in their numbers. */
export const DROPPED_LINES = /^\s*… (repeated|further) lines, hashed as (\w+)$/

const KEPT_LINES = 2000
/**
 * Past `KEPT_LINES`, a line is kept only if it differs from the others in more than its numbers, up to this many times
 * that limit.
 */
const NEW_SHAPES_FACTOR = 2
/** Past that, only new error lines are kept, up to this total, so that long output cannot push the cause out. */
const MOST_LINES = KEPT_LINES * NEW_SHAPES_FACTOR + 200

/**
 * A cheap hash. A failing loop may print a million lines, and the `crypto` module would be too slow for each of them.
 */
function rollingHash(hash: number, text: string): number {
  let next = hash
  for (let at = 0; at < text.length; at++) next = Math.imul(next ^ text.charCodeAt(at), 0x01000193)
  return Math.imul(next ^ 10, 0x01000193) >>> 0
}

const overflowOf = memoize((lines: string[]) => ({
  shapes: new Set(lines.map(shapeOf)),
  marks: new Map<string, { at: number; hash: number }>()
}))

/**
 * Adds a line to a failure's text. Lines past the limits are replaced by their hash, so they still count when failures
 * are compared.
 */
export function gather(lines: string[], text: string): void {
  if (lines.length < KEPT_LINES) return void lines.push(detach(text))
  const { shapes, marks } = overflowOf(lines)
  const shape = shapeOf(text)
  const which = shapes.has(shape) ? 'repeated' : 'further'
  const hasRoom = (): boolean =>
    lines.length < KEPT_LINES * NEW_SHAPES_FACTOR || (lines.length < MOST_LINES && causeScore(text) >= ERROR_SCORE)
  if (which === 'further' && hasRoom()) {
    shapes.add(detach(shape))
    return void lines.push(detach(text))
  }
  const mark = marks.get(which) ?? { at: lines.length, hash: 0x811c9dc5 }
  mark.hash = rollingHash(mark.hash, text)
  marks.set(which, mark)
  lines[mark.at] = `${' '.repeat(indentOf(text))}… ${which} lines, hashed as ${mark.hash}`
}

/** How much of a failure's text is kept in memory, beside what is shown. */
const KEPT_CHARS = 30_000

/**
 * Shortens a complete text as `gather` does. `mask` removes what differs from run to run before a dropped line is
 * hashed.
 */
export function withinBudget(lines: string[], mask: (line: string) => string): string[] {
  const kept: string[] = []
  const dropped: Record<string, string[]> = { repeated: [], further: [] }
  const shapes = new Set<string>()
  let chars = 0
  for (const line of lines) {
    const shape = shapeOf(line)
    const which = shapes.has(shape) ? 'repeated' : 'further'
    const mark = DROPPED_LINES.exec(line)
    if (mark || chars > KEPT_CHARS * (which === 'further' ? NEW_SHAPES_FACTOR : 1)) {
      dropped[mark?.[1] ?? which]?.push(line)
      continue
    }
    shapes.add(shape)
    kept.push(line)
    chars += line.length
  }
  for (const [which, rest] of Object.entries(dropped))
    if (rest.length > 0) kept.push(`… ${which} lines, hashed as ${hashOf(rest.map(mask).join('\n'))}`)
  return kept
}
