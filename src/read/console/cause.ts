import { CAUSE_ROWS, DIAGNOSTIC, type CauseRow } from './cause-rows.ts'
import { withoutLabel } from './labels.ts'
import { isStackLine } from './locations.ts'

/** From this score on, a line is an error that is worth quoting. */
export const ERROR_SCORE = 50
/** The score of a line that a program asked the runner to show as an error, whatever its words. */
const MARKED_SCORE = 72
/** A line that only says that something failed, such as make's, scores this. */
export const WRAPPER_SCORE = 20
/** What a program prints last, before its wrappers complain, is a little more likely to be why it stopped. */
const LAST_LINE_BONUS = 5
/** Errors that are at most this many lines apart belong to one list of errors. */
const LIST_GAP = 60
/** Only this many characters of a line are scored. Its start shows what kind of line it is, and patterns stay fast. */
const SCORED_CHARS = 600

function rowOf(line: string): CauseRow | undefined {
  if (line === '' || isStackLine(line)) return undefined
  const text = withoutLabel(line.slice(0, SCORED_CHARS))
  return CAUSE_ROWS.find(({ pattern }) => pattern.test(text))
}

/** Some compilers print an error's place on the line under it. */
export const isErrorAbovePlace = (line: string, next = ''): boolean =>
  line.startsWith('error: ') && /^\s*--> \S/.test(next)

/** Python prints a frame's line of source under it. It may hold any word, such as `assert`. */
const isQuotedSource = (line: string, previous = ''): boolean =>
  line.startsWith('    ') && /^ {2}File ".*", line \d/.test(previous)

/** The kind of each line. It is null for quoted source, and undefined if it is not known. */
type Rows = (CauseRow | null | undefined)[]

export const rowsOf = (lines: readonly string[]): Rows =>
  lines.map((line, at) => {
    if (isQuotedSource(line, lines[at - 1])) return null
    return isErrorAbovePlace(line, lines[at + 1]) ? DIAGNOSTIC : rowOf(line)
  })

/** How much a line looks like the cause of a failure: 0 for not at all, up to 100. */
export const causeScore = (line: string): number => rowOf(line)?.score ?? 0

/** Whether a line only announces an error. */
export const isHeading = (line: string): boolean => rowOf(line)?.heading === true

/** Equal for lines that differ only in their numbers. */
export const shapeOf = (line: string): string => line.replace(/\d+/g, '0')

export interface CauseCandidate {
  /** The index of the line that matched. */
  at: number
  /** The index of the line that says why. It differs from `at` if that is only a heading. */
  saysWhy: number
  score: number
}

/** A program that went on for long after an error has probably survived it. */
const distancePenalty = (linesAfter: number): number => 5 * Math.log2(1 + linesAfter / 20)

function lineUnderHeading(lines: readonly string[], rows: Rows, heading: number): number {
  let at = heading
  while (rows[at]?.heading) {
    const next = lines.slice(at + 1, at + 4).findIndex(line => withoutLabel(line).trim() !== '')
    if (next < 0) break
    at += next + 1
  }
  return at
}

/** The lines of any output that may be the cause of its failure, the most likely first. `marked` are known errors. */
export function rankCauses(lines: readonly string[], marked?: ReadonlySet<string>): CauseCandidate[] {
  const rows = rowsOf(lines)
  const lastOwnLine = lines.findLastIndex(
    (line, at) => line.trim() !== '' && !isStackLine(line) && (rows[at]?.score ?? Infinity) > WRAPPER_SCORE
  )
  const lists = new Map<CauseRow, { first: CauseCandidate; lastAt: number }>()
  const candidates: CauseCandidate[] = []
  for (const [at, row] of rows.entries()) {
    const isMarked = marked?.has(lines[at] ?? '') && row?.score !== WRAPPER_SCORE
    const base =
      Math.max(row?.score ?? 0, isMarked ? MARKED_SCORE : 0) + (row && at === lastOwnLine ? LAST_LINE_BONUS : 0)
    if (base === 0) continue
    const saysWhy = lineUnderHeading(lines, rows, at)
    const leadsToWrapper = rows[saysWhy]?.score === WRAPPER_SCORE
    const score = (leadsToWrapper ? WRAPPER_SCORE : base) - distancePenalty(lines.length - 1 - at)
    const candidate = { at, saysWhy, score }
    candidates.push(candidate)
    if (!row?.firstWins) continue
    const list = lists.get(row)
    if (list && at - list.lastAt <= LIST_GAP) {
      // The first error of a list is the cause. It takes the best score in the list, so a long list does not count as
      // distance from the end.
      list.first.score = Math.max(list.first.score, score)
      list.lastAt = at
      candidate.score -= 15
    } else lists.set(row, { first: candidate, lastAt: at })
  }
  return candidates.sort((a, b) => b.score - a.score)
}
