import { memoize } from '../../model/collections.ts'
import { hashOf } from '../../text/hash.ts'
import { indentOf } from '../../text/plain-text.ts'
import { causeScore, ERROR_SCORE, shapeOf } from './cause.ts'
import { detach } from './lines.ts'

/** A line that stands for dropped lines. Those that it calls repeated differ from a kept line only in their numbers. */
export const DROPPED_LINES = /^\s*… (repeated|further) lines, hashed as (\w+)$/

const KEPT_LINES = 2000
/** After the first lines, only those of a new shape are kept, up to this many times as much. */
const NEW_SHAPES_FACTOR = 2
/** After those, only new errors are kept, so that long output cannot push the cause out. */
const MOST_LINES = KEPT_LINES * NEW_SHAPES_FACTOR + 200

/** Quick enough for the million lines of a failing loop, which a hash of the `crypto` module for each line is not. */
function rollingHash(hash: number, text: string): number {
  let next = hash
  for (let at = 0; at < text.length; at++) next = Math.imul(next ^ text.charCodeAt(at), 0x01000193)
  return Math.imul(next ^ 10, 0x01000193) >>> 0
}

const overflowOf = memoize((lines: string[]) => ({
  shapes: new Set(lines.map(shapeOf)),
  marks: new Map<string, { at: number; hash: number }>()
}))

/** Adds a line to those of a failure. What a very long failure has no room for leaves a hash, so it is still compared. */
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

/** The same for a finished text. `mask` takes out of a dropped line what differs from run to run. */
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
