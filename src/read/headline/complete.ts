import { anyOf } from '../../text/any-of.ts'
import { indentOf } from '../../text/plain-text.ts'
import { FOOTER } from '../console/cause-rows.ts'
import { causeScore, ERROR_SCORE, WRAPPER_SCORE } from '../console/cause.ts'
import { GAP } from '../console/excerpt.ts'
import { isStackLine } from '../console/locations.ts'
import { withoutPrefixes } from './bare-lines.ts'
import {
  ADVICE,
  BARE_RESULT,
  DIFF_START,
  FAILED_CHECK,
  isVague,
  isWrapped,
  isWrapper,
  MID_SENTENCE,
  REASON,
  SUCCESS
} from './line-kinds.ts'

const MOST_PARTS = 8
/** How far below an error the lines that complete it are looked for. */
const NEAR_LINES = 30
/** A chain of exceptions has a stack between each two. */
const CHAIN_LINES = 300

/** It names a check, and the lines under it give the values. */
// prettier-ignore
const CHECK = anyOf([
  [/\bexpect\(.{0,300}\)(?: \/\/ .{0,80}| failed)?$/, 'expect(received).toBe(expected) // Object.is equality'],
  [/^(?:Value of: |Expected equality of|Failed example:|Failure\/Error: )|>>> \S/, 'Value of: cart.empty()'],
  [/assertion .{0,40}left.{0,10}right.{0,4}(?: failed)?$/, 'assertion `left == right` failed'],
  [/(?:Not equal|are not (?:almost )?equal|two \w+ are (?:equal|identical))\W?$/, 'Failed asserting that two arrays are equal.'],
  [/^(?:CHECK|REQUIRE)\w*\( .* \)$|\(received, expected\)$/, 'REQUIRE( cart.empty() )'],
  [/\bassert (?:False|None|not True)$/, 'assert False']
])
/** A value or a name that belongs to the error above it. */
// prettier-ignore
const DETAIL = anyOf({ before: /^#?\s*/, flags: 'i' }, [
  [/(?:expected|received|actual|got|found|required|wanted|want|have)(?: \w+){0,6} *:/, 'Expected substring: "tax"'],
  [/(?:but(?: was)?|left|right|symbol|which is|messages?|reason|values|passed in|with (?:expansion|messages?)) *:/, '  symbol:   method tax()'],
  [/\+ +where |\.\.\. (?:obtained|expected) |to (?:be|equal|contain|match)\b/, '+  where False = exists()'],
  [/assert (?:False|None|not True)$/, 'assert False']
])
/** The legend, a rule or the range of a difference, a count of frames left out, or a mark under a line of source. */
const DECORATION =
  /^(?:[-+]{1,3} (?:expected|received|actual|snapshot)\b|@@ |\.\.\. \d+ |Diff:$|<\*\S+ \| 0x\w+>:$|[^\p{L}\d]*$)/iu
/** What some programs put before every line of an error. */
const MARGIN = /^(?:npm (?:ERR!|error)|\[(?:ERROR|error)\]|E(?= {3})|\s*│)/
const CHANGED_LINE = /^[-+](?![-+]{2})\s*\S/
const CAUSED_BY = /^(?:\[ERROR\])?\s*Caused by:/
/** Build tools list what led to an error under it, each cause indented further or numbered. */
const NESTED_CAUSE = /^\s*(?:> |[├╰└]─▶ |\d: (?!0x))/
const OPEN_END = /:$|error: \[[\w-]+\]$|[a-z],$/
/** It adds nothing to the line under it. */
const ANNOUNCEMENT = /^(?:\* What went wrong:|rake aborted!|Failed|FAILED:?)$/
const SENTENCE = /^\p{L}\S* \S.*[^:;{]$/u
const BARE_EXCEPTION = /^(?:Caused by: )?[\w.$:]*(?:Error|Exception|Failure)$/

const ITEM = /^[-*•] +\S/
const MOST_ITEMS = 2
/** What a compiler writes beside the marks under a line of source. */
const LABEL_OF_MARKS = /^\|[\s|_-]*\^+[\s^-]* (\S+ \S.*)/
/** Python prints this between an exception and the one that it led to. */
const LED_TO = 'The above exception was the direct cause'

const textOf = (line: string): string =>
  withoutPrefixes(line)
    .replace(/^E {3}/, '')
    .trim()

/** Whether a line leaves the reason to the line under it. */
const isOpen = (text: string): boolean =>
  OPEN_END.test(text) || MID_SENTENCE.test(text) || isVague(text) || BARE_EXCEPTION.test(text) || CHECK.test(text)

/** Whether a line says what failed, and leaves the why to an error under it. */
const namesOnlyWork = (text: string): boolean => BARE_RESULT.test(text) || /^Error (?:while )?\w+ing [^:]*$/.test(text)

/** Whether the lines under this one are sure to belong to it. */
export const isHeadingOfValues = (text: string): boolean =>
  text.endsWith(':') || CHECK.test(text) || DETAIL.test(text) || /^Expect\w*$/.test(text)

/** Whether a line is never part of a reason. */
const isAside = (text: string): boolean => FOOTER.test(text) || SUCCESS.test(text) || isWrapper(text)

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

/** The exception that started the chain which ends at `at`, where causes are printed first. */
function causeAbove(lines: readonly string[], at: number): string | undefined {
  const outer = lines
    .slice(Math.max(0, at - CHAIN_LINES), at)
    .map(withoutPrefixes)
    .filter(line => /^\S/.test(line))
  let cause: string | undefined
  while (outer.pop()?.startsWith('Traceback ') && outer.pop()?.startsWith(LED_TO)) cause = outer.pop()
  return cause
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
  const isDifference = below.some(text => text.startsWith('+'))
  for (const [at, next] of below.entries()) {
    const last = parts.at(-1) ?? ''
    if (parts.length >= MOST_PARTS || next === first || isAside(next)) break
    const hasValues = parts.slice(1).some(part => DETAIL.test(part))
    const startsAnew = ADVICE.test(next) || CHECK.test(next) || next.split(' ', 1)[0] === first.split(' ', 1)[0]
    const isAskedFor = last.endsWith(':') || (isOpen(last) && (last === first || !hasValues) && !startsAnew)
    const lacksOperand = first.endsWith(' values:') && parts.slice(1).filter(part => !DETAIL.test(part)).length < 2
    const isValue =
      DETAIL.test(next) || lacksOperand || (isCheck && DETAIL.test(below[at + 1] ?? '') && !CHECK.test(next))
    const isItem = !isDifference && ITEM.test(next) && parts.filter(part => ITEM.test(part)).length < MOST_ITEMS
    if (isAskedFor || isValue || isItem || isWrapped(last, next) || (namesOnlyWork(last) && isReason(next)))
      parts.push(next)
    else {
      // After the values of a check comes the message that its author gave it. If that names a fault, it says most.
      if (!isCheck || !hasValues || !SENTENCE.test(next) || CHECK.test(next)) break
      return REASON.test(next) || causeScore(next) > WRAPPER_SCORE ? [next, ...parts] : [...parts, next]
    }
  }
  return parts
}

/** The line at `at` and the lines that complete it: values, a name, the rest of a sentence, the innermost cause. */
export function completed(lines: readonly string[], at: number): string[] {
  const first = textOf(lines[at] ?? '')
  const following = lines.slice(at, at + CHAIN_LINES)
  const chain = following
    .slice(0, following.includes(GAP, 1) ? following.indexOf(GAP, 1) : undefined)
    .map(withoutPrefixes)
  const next = chain.findIndex((line, index) => index > 0 && line.trim() !== '')
  if (ANNOUNCEMENT.test(first) && next > 0 && next <= 3 && !ANNOUNCEMENT.test(textOf(chain[next] ?? '')))
    return isAside(textOf(chain[next] ?? '')) ? [first] : completed(lines, at + next)
  const causes = causesUnder(chain.filter(line => line.trim() !== ''))
  const inner = causes.slice(causes.at(-1)?.startsWith('> ') ? -2 : -1)
  if (inner.some(cause => !first.includes(cause.replace(CAUSED_BY, '').trim())))
    return isOpen(first) || isAside(first) || inner.length > 1 ? inner : [first, ...inner]

  const root = BARE_EXCEPTION.test(first.split(': ', 1)[0] ?? '') ? causeAbove(lines, at) : undefined
  if (root) return [first, `Caused by: ${root}`]

  const above = first === 'AssertionError' ? lines.slice(Math.max(0, at - 2), at).map(textOf) : []
  const source = above.find(text => text.startsWith('assert '))
  if (source) return [first, source]

  const near = chain.slice(1, NEAR_LINES)
  const gap = near.findIndex((_, index) => near.slice(index, index + 3).join('') === '')
  const all = (gap < 0 ? near : near.slice(0, gap))
    .filter(line => !isStackLine(line))
    .map(line => line.replace(MARGIN, '').trim())
  const below = all.filter(text => !DECORATION.test(text))
  const label = below[0]?.startsWith('--> ') && LABEL_OF_MARKS.exec(below[2] ?? '')?.[1]
  if (label && !first.includes(label)) return [first, label]
  // A compiler may quote the line of source before it names what it could not find.
  if (/^symbol *:/.test(below[1] ?? '')) below.shift()
  const showsDifference = all.slice(0, 3).some(text => /^[-+]{1,3} (?:expected|received|actual|snapshot)\b/i.test(text))
  const isListOfChanges = firstDifference(below.slice(0, 2)).length === 2
  if (DIFF_START.test(first) || ((showsDifference || isListOfChanges) && isOpen(first)))
    return [first, ...firstDifference(all)]
  const parts = withContinuation(first, below)
  const why = parts.length === 1 && FAILED_CHECK.test(first) ? below.slice(0, 8).findIndex(isReason) : -1
  return why < 0 ? parts : [first, ...withContinuation(below[why] ?? '', below.slice(why + 1))]
}

const isReason = (text: string): boolean =>
  !FAILED_CHECK.test(text) && !isAside(text) && (causeScore(text) >= ERROR_SCORE || DETAIL.test(text))
