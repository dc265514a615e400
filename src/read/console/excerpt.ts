import { FOOTER, PASSING } from './cause-rows.ts'
import { shapeOf, type CauseCandidate } from './cause.ts'
import { withoutLabel } from './labels.ts'
import { isStackLine, isThirdParty } from './locations.ts'
import { isMonitorLine } from './tail.ts'
import { indentOf } from '../../text/plain-text.ts'

export const EXCERPT_LINES = 20
/** From this score on, the likeliest cause is seldom the wrong one. */
const CLEAR_SCORE = 80
export const GAP = '…'
/** A crash or a hang has no other evidence than its stack, so its excerpt keeps this many frames. */
const CRASH_FRAMES = 8
const PYTHON_FRAME = /^\s+File ".*", line \d+/
const RUNNER_MARK = /^##\[(?:group|endgroup|debug)\]/

const isNoise = (text: string): boolean => PASSING.test(text) || FOOTER.test(text) || RUNNER_MARK.test(text)

/** Leaves out stack frames, footers, passing tests and repeated lines. */
export function withoutNoise(lines: readonly string[], keepsFrames = false): string[] {
  const kept: string[] = []
  const lastPythonFrame = lines.findLastIndex(line => PYTHON_FRAME.test(line))
  let framesLeft = keepsFrames ? CRASH_FRAMES : 0
  // Python prints a frame's source under it, indented further.
  let sourceIndent = Infinity
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? ''
    const text = withoutLabel(line)
    if (sourceIndent < Infinity && indentOf(text) > sourceIndent) continue
    sourceIndent = Infinity
    if (isStackLine(text) && at !== lastPythonFrame && framesLeft-- <= 0) {
      if (PYTHON_FRAME.test(text)) sourceIndent = indentOf(text)
    } else if (text.trim() && line !== kept.at(-1) && !isNoise(text)) kept.push(line)
  }
  return kept
}

/** Shortens lines to an excerpt that holds the line at `focus`, what follows it, and the last lines. */
export function shorten(lines: string[], focus: number): string[] {
  if (lines.length <= EXCERPT_LINES) return lines
  const rest = lines.slice(Math.min(Math.max(0, focus - 4), lines.length - EXCERPT_LINES))
  return rest.length <= EXCERPT_LINES ? rest : [...rest.slice(0, EXCERPT_LINES - 6), GAP, ...rest.slice(-5)]
}

/** A line that names the file of the errors under it, as linters print it. */
const FILE_HEADING = /^\s{0,4}(?:In |FILE: )?[^\s:]*(?::\\\S*)?\.\w{1,8}(?::\d+:\d+| line \d+:)?$/

/** If the line ends a Python traceback, the project's innermost frame. */
function frameAbove(lines: readonly string[], at: number): string[] {
  const above = lines.slice(Math.max(0, at - 100), at)
  const traceback = above.slice(above.findLastIndex(line => !/^\s/.test(line)) + 1)
  return traceback.filter(line => PYTHON_FRAME.test(line) && !isThirdParty(line)).slice(-1)
}

/** An error with the lines that explain it: the file above it, if that stands alone, and up to `after` lines below. */
export function blockAt(lines: readonly string[], { at, saysWhy }: CauseCandidate, after: number): string[] {
  const above = lines.slice(Math.max(0, at - 12), at)
  const nearby = /^\s+(?:[✖×] +)?\d+:\d+ /.test(lines[at] ?? '') ? above : above.slice(-2)
  const below = lines.slice(saysWhy + 1, saysWhy + 40).filter(line => !isMonitorLine(line))
  return [
    ...nearby.filter(line => FILE_HEADING.test(line)).slice(-1),
    ...frameAbove(lines, at),
    ...lines.slice(at, saysWhy + 1).filter(line => line.trim()),
    ...withoutNoise(below).slice(0, after)
  ]
}

/** The likeliest cause with its explanation and the other errors in brief, in the order of the log. */
export function excerptOfCauses(lines: readonly string[], [best, ...others]: CauseCandidate[]): string[] {
  if (!best) return []
  const blocks: { at: number; lines: string[] }[] = []
  const shown = new Set<string>()
  const add = (at: number, block: string[]): void => {
    const fresh = block.filter(line => !shown.has(shapeOf(line)))
    for (const line of fresh) shown.add(shapeOf(line))
    if (fresh.length > 0) blocks.push({ at, lines: fresh })
  }
  add(best.at, blockAt(lines, best, 6))
  for (const candidate of others) {
    if (shown.size + blocks.length > EXCERPT_LINES - 6 || candidate.score < Math.min(best.score / 2, 25)) break
    const line = lines[candidate.saysWhy] ?? ''
    if (!shown.has(shapeOf(line))) add(candidate.at, blockAt(lines, candidate, Number(line.endsWith(':'))))
  }
  if (best.score < CLEAR_SCORE) add(lines.length, withoutNoise(lines.slice(-40)).slice(-3))
  blocks.sort((a, b) => a.at - b.at)
  return blocks.flatMap((block, index) => {
    const before = blocks[index - 1]
    return before && block.at - before.at > before.lines.length + 1 ? [GAP, ...block.lines] : block.lines
  })
}
