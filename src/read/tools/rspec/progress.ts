/** Marks open a line, unless it is a sentence or a path that a test printed. */
const LEADING_MARKS = /^[.F*]+(?<!F(?=[A-Za-z])|\.(?=\/))/
const TRAILING_MARKS = /[^.F*]([.F*]+)$/
const PARALLEL_RUN = /^\d+ processes for \d+ spec/

/**
 * In the documentation format, an example is an indented line with no deeper one below it. A group's examples run before
 * its inner groups, so a last line that is less deep than the one above it is the title of a group.
 */
function examplesListed(lines: string[]): number {
  const indents = lines.filter(line => line !== '').map(line => line.search(/ {2}/) === 0 && line.search(/\S/))
  const glued = lines.filter(line => /^\S.* {2}\S/.test(line)).length
  const [above = 0, last = Infinity] = indents.filter(Boolean).map(Number).slice(-2)
  const endsAtGroup = last < above
  return (
    glued -
    Number(endsAtGroup) +
    indents.filter((indent, at) => indent && Number(indents[at + 1] ?? 0) <= indent).length
  )
}

/**
 * Whether an example ended the program, as by `exit`. RSpec then still prints its summary, and counts that example,
 * but prints no result for it. `lines` are all that came while the examples ran.
 */
export function lacksLastResult(lines: string[], examples: number): boolean {
  if (lines.some(line => PARALLEL_RUN.test(line))) return false
  const leading = lines.reduce((sum, line) => sum + (LEADING_MARKS.exec(line)?.[0].length ?? 0), 0)
  const trailing = TRAILING_MARKS.exec(lines.findLast(line => line !== '') ?? '')?.[1]?.length ?? 0
  const printed = [leading > 0 ? leading + trailing : 0, examplesListed(lines)]
  return examples > 1 && Math.max(...printed) === examples - 1
}

/** Whether the last result is a failure, as under `fail_fast`. */
export const endsAtFailure = (lines: string[]): boolean =>
  /(?:^|[.*F])F$| \(FAILED - \d+\)$/.test(lines.findLast(line => line !== '') ?? '')

/** After SIGINT, RSpec ends the running example and prints the usual summary of those that ran. */
export const wasInterrupted = (lines: string[]): boolean =>
  lines.some(line => line.startsWith('RSpec is shutting down and will print the summary report'))
