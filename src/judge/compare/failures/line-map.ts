import { diffArrays } from 'diff'
import { groupBy } from '../../../model/collections.ts'

/** Files that differ in more lines than this take too long to compare. */
const MOST_EDITS = 3000

const linesOf = (text: string): string[] => text.split('\n').map(line => line.trim())
const positionsOf = (lines: string[]): Map<string | undefined, number[]> => groupBy(lines.keys(), at => lines[at])

/** Follows the difference. A line that was edited keeps its position among the lines that were edited with it. */
function mapByDifference(before: string[], now: string[]): Map<number, number> {
  const map = new Map<number, number>()
  const changes = diffArrays(before, now, { maxEditLength: MOST_EDITS }) ?? []
  let [from, to] = [0, 0]
  changes.forEach(({ added, removed, count }, at) => {
    const next = changes[at + 1]
    const isKept = removed ? next?.added && next.count === count : !added
    for (let line = 0; isKept && line < count; line++) map.set(from + line, to + line)
    if (!added) from += count
    if (!removed) to += count
  })
  return map
}

/** Gives the number that a line of a file has in a later version. Undefined if the line is gone, or cannot be followed. */
export function lineMapper(beforeText: string, nowText: string): (line: number) => number | undefined {
  const [before, now] = [linesOf(beforeText), linesOf(nowText)]
  const [inBefore, inNow] = [positionsOf(before), positionsOf(now)]
  const isUnique = (text: string | undefined): boolean =>
    inBefore.get(text)?.length === 1 && inNow.get(text)?.length === 1
  let byDifference: Map<number, number> | undefined

  /** A difference cannot show that two tests changed places. The nearest unique line above can, if all between is equal. */
  function byUniqueLine(at: number): number | undefined {
    let anchor = at
    while (anchor >= 0 && !isUnique(before[anchor])) anchor--
    const start = inNow.get(before[anchor])?.[0]
    if (start === undefined) return undefined
    return before.slice(anchor, at + 1).every((text, n) => text === now[start + n]) ? start + at - anchor : undefined
  }

  return line => {
    if (line > before.length) return undefined
    const at = byUniqueLine(line - 1) ?? (byDifference ??= mapByDifference(before, now)).get(line - 1)
    return at === undefined ? undefined : at + 1
  }
}
