import type { Finding } from '../model/report.ts'

/** The lines that say why a test failed, and the output around them. */

const MOST_FOLLOWING = 4
const LINE_CHARS = 200
const STACK_FRAME = /^\s*(?:at |File "|#\d|\d+: )/

const indentOf = (line: string): number => line.search(/\S|$/)

/** The index of the line that holds the message, or -1. The message may have been cut short. */
export const lineWith = (message: string, lines: string[]): number =>
  message.trim() ? lines.findIndex(line => line.includes(message.trim().slice(0, 60))) : -1

/**
 * The message that a finding opens with. If it only introduces what follows, as `Expected these to be equal:` does,
 * the next few lines of the output come with it.
 */
export function causeOf({ message, excerpt }: Finding): string[] {
  const first = message.trim()
  const lines = excerpt.split('\n')
  const at = lineWith(first, lines)
  if (at < 0) return first ? [first] : []
  const next = lines.slice(at + 1, at + 1 + MOST_FOLLOWING)
  const end = next.findIndex(line => !line.trim() || line.length > LINE_CHARS || STACK_FRAME.test(line))
  const following = end < 0 ? next : next.slice(0, end)
  const indent = indentOf(lines[at] ?? '')
  const continues = first.endsWith(':') || indentOf(following[0] ?? '') > indent
  return [first, ...(continues ? following.map(line => line.slice(Math.min(indent, indentOf(line))).trimEnd()) : [])]
}

/** The excerpt, unless it only repeats the cause. */
export function outputOf(finding: Finding): string {
  const squeezed = (text: string): string => text.replace(/\s+/g, '')
  return squeezed(finding.excerpt) === squeezed(causeOf(finding).join('')) ? '' : finding.excerpt
}
