import { anyOf } from '../../text/any-of.ts'
import { withoutLabel } from '../console/labels.ts'

/** The time of day, as a logger puts it before a line. */
const TIME = /^\[?(?:\d{4}-\d\d-\d\d[ T]|[A-Z][a-z]{2} +\d+ )?\d\d:\d\d:\d\d(?:[.,]\d{1,9})?Z?\]?:?(?: |$)/
/** What a program puts before each line of another that it runs, besides the labels that `withoutLabel` knows. */
// prettier-ignore
const PREFIX = anyOf({ before: /^/ }, [
  [TIME, '[10:00:02]: Compiling'],
  [/#\d+ \d+\.\d+(?: |$)/, '#7 0.901 Reading package lists'],
  [/\(\w[\w -]{0,40} pid=\d+\)(?: |$)/, '(Worker pid=21) Starting'],
  [/ {2,20}\| (?=[\w.]+(?:Error|Exception): )/, '    | ValueError: one of a group'],
  [/\d+ (?=\[[A-Z]+\])|▸ |===> /, '1381 [INFO] Scanning']
])
const MOST_PREFIXES = 3

export const isLogged = (line: string): boolean => TIME.test(line)

/** A line as its own program printed it. */
export function withoutPrefixes(line: string): string {
  let text = line
  for (let left = MOST_PREFIXES; left > 0 && PREFIX.test(text); left--) text = text.replace(PREFIX, '')
  return withoutLabel(text)
}

/** For each line, whether it is in a hunk of a unified diff. Such a line is quoted, and may hold any word. */
export function inHunks(lines: readonly string[]): boolean[] {
  let isInside = false
  return lines.map(line => (isInside = /^@@ -\d.* @@/.test(line) || (isInside && /^(?:[-+ \\]|$)/.test(line))))
}
