import type { Finding } from '../model/report.ts'
import { indentOf } from '../text/plain-text.ts'

/** The lines that say why a test failed, and the output around them. */

const MOST_FOLLOWING = 4
const LINE_CHARS = 200
const STACK_FRAME = /^\s*(?:at |File "|#\d|\d+: )/
/** A path from the root of a build machine, up to its last three parts. */
const LONG_PATH_START = /^(?:[A-Za-z]:)?(?:[\\/][^\s\\/:]+){3,}?(?=(?:[\\/][^\s\\/:]+){3}[:(])/

const firstWordOf = (line: string): string | undefined => /\S+/.exec(line)?.[0]

/** The index of the line that holds the message, or -1. The message may have been cut short. */
export function lineWith(message: string, lines: string[]): number {
  const text = message.trim().replace(/…$/, '')
  return text ? lines.findIndex(line => line.includes(text)) : -1
}

/** The lines after `lines[at]`, without the margin that they share with it, such as `E   `. */
function linesAfter(lines: string[], at: number, message: string): string[] {
  const line = lines[at] ?? ''
  const margin = line.slice(0, Math.max(indentOf(line), line.indexOf(message)))
  const indent = indentOf(line)
  return lines
    .slice(at + 1, at + 1 + MOST_FOLLOWING)
    .map(next => next.slice(next.startsWith(margin) ? margin.length : Math.min(indent, indentOf(next))).trimEnd())
}

/** The message, with the lines that complete it if it only introduces them, as `Expected these to be equal:` does. */
function linesFrom(message: string, excerpt: string): string[] {
  const first = message.trim()
  const lines = excerpt.split('\n')
  const at = lineWith(first, lines)
  if (at < 0) return first ? [first] : []
  const next = linesAfter(lines, at, first)
  const endsCause = (line: string): boolean =>
    !line ||
    line === '…' ||
    line.length > LINE_CHARS ||
    STACK_FRAME.test(line) ||
    firstWordOf(line) === firstWordOf(first)
  const end = next.findIndex(endsCause)
  const following = end < 0 ? next : next.slice(0, end)
  return first.endsWith(':') || indentOf(following[0] ?? '') > 0 ? [first, ...following] : [first]
}

const withoutSeparators = (text: string): string => text.replace(/[\s;]+/g, '')

/** A message that joins a heading and its values is easier to read as the lines that were printed. */
function causeLines({ message, excerpt }: Finding): string[] {
  const heading = excerpt.split('\n').find(line => line.trim().endsWith(':') && message.startsWith(line.trim()))
  const apart = heading ? linesFrom(heading, excerpt) : []
  const holdsMessage = heading && withoutSeparators(apart.join('')).startsWith(withoutSeparators(message))
  return holdsMessage ? apart : linesFrom(message, excerpt)
}

/** The lines that a finding opens with. A long path at the start is cut, so that it does not push the error out of sight. */
export const causeOf = (finding: Finding): string[] =>
  causeLines(finding).map(line => line.replace(LONG_PATH_START, '…'))

/** The excerpt, unless it only repeats the cause. */
export function outputOf(finding: Finding): string {
  const squeezed = (text: string): string => text.replace(/\s+/g, '')
  return squeezed(finding.excerpt) === squeezed(causeOf(finding).join('')) ? '' : finding.excerpt
}

/** The excerpt without the cause, if it starts or ends with that. For a view that shows both at once. */
export function furtherOutputOf(finding: Finding): string {
  const [cause, lines] = [causeLines(finding), finding.excerpt.trimEnd().split('\n')]
  const holdsCauseAt = (start: number): boolean =>
    cause.every((line, index) => lines[start + index]?.trim() === line.trim())
  const start = [0, lines.length - cause.length].find(holdsCauseAt)
  if (start !== undefined) lines.splice(start, cause.length)
  return lines.join('\n')
}
