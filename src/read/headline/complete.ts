import { anyOf } from '../../text/any-of.ts'
import { indentOf } from '../../text/plain-text.ts'
import { FOOTER } from '../console/cause-rows.ts'
import { causeScore, ERROR_SCORE, WRAPPER_SCORE } from '../console/cause.ts'
import { GAP } from '../console/excerpt.ts'
import { withoutLabel } from '../console/labels.ts'
import { isStackLine } from '../console/locations.ts'
import { ADVICE, BARE_RESULT, FAILED_CHECK, isVague, isWrapper, REASON, SUCCESS } from './line-kinds.ts'

const MOST_PARTS = 8
/** How far below an error the lines that complete it are looked for. */
const NEAR_LINES = 30
/** A chain of exceptions has a stack between each two. */
const CHAIN_LINES = 300

/** It names a check, and the lines under it give the values. */
// prettier-ignore
const CHECK = anyOf([
  [/\bexpect\(.*\)(?: \/\/ .*| failed)?$/, 'expect(received).toBe(expected) // Object.is equality'],
  [/^(?:Value of: |Expected equality of|Failed example:|Failure\/Error: )|>>> \S/, 'Value of: cart.empty()'],
  [/assertion .{0,40}left.{0,10}right.{0,4}(?: failed)?$/, 'assertion `left == right` failed'],
  [/(?:Not equal|are not (?:almost )?equal|two \w+ are (?:equal|identical))\W?$/, 'Failed asserting that two arrays are equal.'],
  [/\bassert (?:False|None|not True)$/, 'assert False']
])
/** A value or a name that belongs to the error above it. */
// prettier-ignore
const DETAIL = anyOf({ before: /^#?\s*/, flags: 'i' }, [
  [/(?:expected|received|actual|got|found|required|wanted|want|have)(?: \w+){0,2} *:/, 'Expected substring: "tax"'],
  [/(?:but(?: was)?|left|right|symbol|which is|messages?|reason|values|passed in) *:/, '  symbol:   method tax()'],
  [/\+ +where |\.\.\. (?:obtained|expected) |to (?:be|equal|contain|match)\b/, '+  where False = exists()'],
  [/assert (?:False|None|not True)$/, 'assert False']
])
/** The legend, a rule or the range of a difference, or a mark under a line of source. */
const DECORATION = /^(?:[-+]{1,3} (?:expected|received|actual|snapshot)\b|@@ |Diff:$|<\*\S+ \| 0x\w+>:$|[^\p{L}\d]*$)/iu
/** What some programs put before every line of an error. */
const MARGIN = /^(?:npm (?:ERR!|error)|\[(?:ERROR|error)\]|E(?= {3})|\s*│)/
const CHANGED_LINE = /^[-+](?![-+]{2})\s*\S/
const CAUSED_BY = /^(?:\[ERROR\])?\s*Caused by:/
/** Build tools list what led to an error under it, each cause indented further or numbered. */
const NESTED_CAUSE = /^\s*(?:> |[├╰└]─▶ |\d: (?!0x))/
const OPEN_END = /:$|[a-z],$|\b(?:the|an?|to|of|in|on|for|or|and|but|with|is|that)$/
/** It adds nothing to the line under it. */
const ANNOUNCEMENT = /^(?:\* What went wrong:|rake aborted!|Failed|FAILED:?)$/
const SENTENCE = /^\p{L}\S* \S.*[^:;{]$/u
const BARE_EXCEPTION = /^(?:Caused by: )?[\w.$:]*(?:Error|Exception|Failure)$/

const textOf = (line: string): string => withoutLabel(line).trim()

/** Whether a line leaves the reason to the line under it. */
const isOpen = (text: string): boolean =>
  OPEN_END.test(text) || isVague(text) || BARE_EXCEPTION.test(text) || CHECK.test(text)

/** Whether the lines under this one are sure to belong to it. */
export const isHeadingOfValues = (text: string): boolean =>
  text.endsWith(':') || CHECK.test(text) || DETAIL.test(text) || /^Expect\w*$/.test(text)

/** Whether a line is never part of a reason. */
const isAside = (text: string): boolean => FOOTER.test(text) || SUCCESS.test(text) || isWrapper(text)

/** Whether a sentence was wrapped at the end of `line`. */
const isWrapped = (line: string, next: string): boolean =>
  line.length >= 50 &&
  line.length <= 120 &&
  /^[^:]*(?::[^:]*)? [a-z-]+$/.test(line) &&
  /^[a-z]+[ .,][^:=(]*$/.test(next) &&
  next.split(' ').length > 2

/** The causes in a chain that starts at the first of these lines, the innermost last. */
function causesUnder([first = '', ...rest]: string[]): string[] {
  const causes: string[] = []
  let outer = first
  let strayLines = 0
  for (const line of rest) {
    const isNested = NESTED_CAUSE.test(line) && !FOOTER.test(line.trim())
    if (isNested && NESTED_CAUSE.test(outer) && /^\s*> /.test(line) && indentOf(line) <= indentOf(outer)) break
    if (isNested || CAUSED_BY.test(line) || /Caused by:$/.test(outer)) {
      outer = line
      strayLines = 0
      if (!isAside(line.trim()) && !/Caused by:$/.test(line)) causes.push(line.trim())
    } else if (!isStackLine(line) && (indentOf(line) === 0 || ++strayLines > 3)) break
  }
  return causes
}

/** The first removed and the first added line of a difference. */
function firstDifference(below: string[]): string[] {
  const changed = below.filter(text => CHANGED_LINE.test(text) && !DECORATION.test(text))
  const other = changed.find(text => text[0] !== changed[0]?.[0])
  return [changed[0], other].flatMap(text => text?.replace(/\s+/, ' ') ?? [])
}

/** `first` with the lines that follow it without a break in sense. */
function withContinuation(first: string, below: string[]): string[] {
  const parts = [first]
  const isCheck = CHECK.test(first)
  for (const [at, next] of below.entries()) {
    const last = parts.at(-1) ?? ''
    if (parts.length >= MOST_PARTS || next === first || isAside(next)) break
    const isAskedFor =
      last.endsWith(':') || (isOpen(last) && (last === first || !DETAIL.test(last)) && !ADVICE.test(next))
    const isValue = DETAIL.test(next) || (isCheck && DETAIL.test(below[at + 1] ?? '') && !CHECK.test(next))
    if (isAskedFor || isValue || isWrapped(last, next) || (BARE_RESULT.test(last) && isReason(next))) parts.push(next)
    else {
      // After the values of a check comes the message that its author gave it. If that names a fault, it says most.
      if (!isCheck || !DETAIL.test(last) || !SENTENCE.test(next) || CHECK.test(next)) break
      return REASON.test(next) || causeScore(next) > WRAPPER_SCORE ? [next, ...parts] : [...parts, next]
    }
  }
  return parts
}

/** The line at `at` and the lines that complete it: values, a name, the rest of a sentence, the innermost cause. */
export function completed(lines: readonly string[], at: number): string[] {
  const first = textOf(lines[at] ?? '')
  const following = lines.slice(at, at + CHAIN_LINES)
  const chain = following.slice(0, following.includes(GAP, 1) ? following.indexOf(GAP, 1) : undefined).map(withoutLabel)
  const next = chain.findIndex((line, index) => index > 0 && line.trim() !== '')
  if (ANNOUNCEMENT.test(first) && next > 0 && next <= 3 && !ANNOUNCEMENT.test(textOf(chain[next] ?? '')))
    return isAside(textOf(chain[next] ?? '')) ? [first] : completed(lines, at + next)
  const causes = causesUnder(chain.filter(line => line.trim() !== ''))
  const inner = causes.slice(causes.at(-1)?.startsWith('> ') ? -2 : -1)
  if (inner.some(cause => !first.includes(cause.replace(CAUSED_BY, '').trim())))
    return isOpen(first) || isAside(first) || inner.length > 1 ? inner : [first, ...inner]

  const near = chain.slice(1, NEAR_LINES)
  const gap = near.findIndex((_, index) => near.slice(index, index + 3).join('') === '')
  const all = (gap < 0 ? near : near.slice(0, gap))
    .filter(line => !isStackLine(line))
    .map(line => line.replace(MARGIN, '').trim())
  const below = all.filter(text => !DECORATION.test(text))
  // A compiler may quote the line of source before it names what it could not find.
  if (/^symbol *:/.test(below[1] ?? '')) below.shift()
  const showsDifference = all.slice(0, 3).some(text => /^[-+]{1,3} (?:expected|received|actual|snapshot)\b/i.test(text))
  const isListOfChanges = firstDifference(below.slice(0, 2)).length === 2
  if ((showsDifference || isListOfChanges) && isOpen(first)) return [first, ...firstDifference(all)]
  const parts = withContinuation(first, below)
  const why = parts.length === 1 && FAILED_CHECK.test(first) ? below.slice(0, 8).findIndex(isReason) : -1
  return why < 0 ? parts : [first, ...withContinuation(below[why] ?? '', below.slice(why + 1))]
}

const isReason = (text: string): boolean =>
  !FAILED_CHECK.test(text) && !isAside(text) && (causeScore(text) >= ERROR_SCORE || DETAIL.test(text))
