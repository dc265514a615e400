import { memoize } from '../../../model/collections.ts'
import { maskComparedValue, maskRunDetails } from '../../../text/run-details.ts'
import type { Failure } from '../../../model/tests.ts'
import { DROPPED_LINES } from '../../../read/console/gather.ts'
import { HASHED_LINE } from '../../../read/console/lines.ts'

/** Turns a failure into the lines that are compared, without what its tool adds or orders at will. */

/** A line that only points at a difference in the line above it. */
const POINTER = /^(?:\?[\s^+-]*|[\s^~]+)$/
/** go-cmp follows the sign of a diff's line with a plain or a no-break space, and picks anew for each build. */
const SPACE_AFTER_SIGN = /(?<=^[-+])\u00a0/gm
/** A listing of a docstring's examples, with the number of each line in its file. */
const NUMBERED_EXAMPLE = /^\d{3,} +>>> /
const LISTING_NUMBER = /^\d{3,}(?: +|$)/
/** Opens a list of a dictionary's or a set's items. */
const UNORDERED_LIST =
  /^(?:Differing items|Extra items in the \w+ set|Items in the \w+ set but not the \w+|Common items):$/
/** Some tools print a compared value on the lines under such a label. */
const VALUE_LABEL = /^(?:got|want|expected|expecting|expecting actual|actual|received|but was):$/i
/**
 * The items of a dictionary or a set. A list in braces has a space after the first, or a type before it. Braces that open a
 * string are text, in which order counts.
 */
const BRACES = /(?<![\w\]'"])\{(?! )([^{}]*, [^{}]*)\}/g

function withSortedLists(lines: string[]): string[] {
  const sorted: string[] = []
  let items: string[] | undefined
  for (const line of lines) {
    if (items && !line.endsWith(':')) {
      items.push(line)
      continue
    }
    for (const item of items?.sort() ?? []) sorted.push(item)
    sorted.push(line)
    items = UNORDERED_LIST.test(line) ? [] : undefined
  }
  return sorted.concat(items?.sort() ?? [])
}

/** Splits at the commas that are outside all brackets and quotes. */
const itemsOf = (text: string): string[] => text.match(/(?! )(?:"[^"]*"|'[^']*'|\[[^\]]*\]|\([^)]*\)|[^,])+/g) ?? []

/** Numbers alone are more often a shape or an array than a set. */
const withSortedItems = (line: string): string =>
  line.replace(BRACES, (whole, items: string) =>
    /['"=:]/.test(items) ? `{${itemsOf(items).sort().join(', ')}}` : whole
  )

/** Enough of a hashed line to recognise it by. Where it was cut depends on the length of its paths. */
const START_CHARS = 100

function masked(line: string, isValue: boolean): string {
  const mask = isValue ? maskComparedValue : maskRunDetails
  const [, start = '', hash] = HASHED_LINE.exec(line) ?? []
  return hash ? `${mask(start).slice(0, START_CHARS)} … ${hash}` : withSortedItems(mask(line))
}

export interface ComparedLines {
  lines: string[]
  /** How many of them are the message's. The others are its context. */
  inMessage: number
  /** The hash of the lines that were dropped as repeats of others with other numbers. */
  dropped: string
}

function normalised(text = ''): string[] {
  const lines = text
    .replace(SPACE_AFTER_SIGN, ' ')
    .split('\n')
    .filter(line => line !== '' && !POINTER.test(line))
  const unnumbered = lines.some(line => NUMBERED_EXAMPLE.test(line))
    ? lines.map(line => line.replace(LISTING_NUMBER, '')).filter(Boolean)
    : lines
  const label = unnumbered.findIndex(line => VALUE_LABEL.test(line))
  return withSortedLists(unnumbered.map((line, at) => masked(line, label >= 0 && at > label)))
}

export const comparedLinesOf = memoize((failure: Failure): ComparedLines => {
  const { message, context } = failure.whole ?? failure
  // What a test printed until its time ran out differs from run to run.
  const parts = [normalised(failure.kind === 'timeout' ? '' : message), normalised(context)]
  const isDropped = (line: string): boolean => DROPPED_LINES.exec(line)?.[1] === 'repeated'
  const [said = [], rest = []] = parts.map(lines => lines.filter(line => !isDropped(line)))
  return { lines: said.concat(rest), inMessage: said.length, dropped: parts.flat().filter(isDropped).join() }
})
