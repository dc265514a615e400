import { groupBy, memoize } from '../../../model/collections.ts'
import type { Failure } from '../../../model/tests.ts'
import { comparedLinesOf } from './lines.ts'

/** Splits a failure's lines into words, so that the words in one position can be compared across failures. */

const DATE = String.raw`\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?Z?)?|\d\d:\d\d:\d\d(?:[.,]\d+)?|(?<=datetime\()\d{4}(?:, \d+){2,6}`
const UUID = String.raw`[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}`
const DOTTED = String.raw`\d+(?:\.\d+){2,}`
const NUMBER = String.raw`-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?`
const UNIT = String.raw`(?:[mnuµ]?s|secs?|seconds)\b`
const WORD = new RegExp(String.raw`(${DATE}|${UUID}|${DOTTED}|(?<!\w)${NUMBER}(?=${UNIT}|[fFL]?(?!\w))|\w+)`)
const IS_NUMBER = new RegExp(`^${NUMBER}$`)
const STARTS_WITH_UNIT = new RegExp(`^ ?${UNIT}`)

export const isNumber = (word: string): boolean => IS_NUMBER.test(word)

export interface Row {
  line: string
  /** Its position among the failure's lines. */
  at: number
  /** The words are at the odd positions, and what stands between them at the even ones. */
  parts: string[]
}

export const hasUnit = ({ parts }: Row, position: number): boolean =>
  STARTS_WITH_UNIT.test(parts.slice(position + 1, position + 3).join(''))

/** Whether a number is part of a string or a name, as in `'3.12'`, `HTTP/1.1`, `numpy==1.26` or `version 2.4`. */
export const isInName = ({ parts }: Row, position: number): boolean =>
  /(?:['"]|[a-z](?:[-/@]|==)|\bversion\W{1,3})$/i.test(parts.slice(Math.max(0, position - 2), position).join(''))

/** The lines that differ only in words with digits, as those of a check in a loop do. */
export interface LineGroup {
  /** Equal for lines that have their words in the same positions. */
  skeleton: string
  rows: [Row, ...Row[]]
}

const isValue = (part: string, position: number): boolean => position % 2 === 1 && /\d/.test(part)

export const groupsOf = memoize((failure: Failure): LineGroup[] => {
  const rows = comparedLinesOf(failure).lines.map((line, at): Row => ({ line, at, parts: line.split(WORD) }))
  const alike = groupBy(rows, ({ parts }) => parts.map((part, at) => (isValue(part, at) ? '\n' : part)).join(''))
  return [...alike.values()].map(group => ({
    skeleton: group[0].parts.filter((_, position) => position % 2 === 0).join('\n'),
    rows: group
  }))
})

/** Equal for failures that differ only in the order of their lines, and of the items of a list on one line. */
export const unorderedTextOf = memoize((failure: Failure): string =>
  comparedLinesOf(failure)
    .lines.map(line => line.replace(/(?<=[[{(])[^[\]{}()]+(?=[\]})])/g, items => items.split(/,? /).sort().join(' ')))
    .sort()
    .join('\n')
)

/** Whether two failures differ at most in their words, and in how often a line is repeated with other values. */
export function haveOneSkeleton(first: Failure, second: Failure): boolean {
  const [groups, others] = [groupsOf(first), groupsOf(second)]
  return groups.length === others.length && groups.every(({ skeleton }, at) => skeleton === others[at]?.skeleton)
}
