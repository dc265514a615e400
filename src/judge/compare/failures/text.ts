import { memoize } from '../../../model/collections.ts'
import { quote } from '../../../text/phrases.ts'
import { chanceNumbersIn } from '../../../text/run-details.ts'
import type { Failure } from '../../../model/tests.ts'
import { CODES } from './fingerprint.ts'
import { hasHashedText } from './hash.ts'
import { comparedLinesOf } from './lines.ts'
import { countExecutions, isNoise, varies, type Difference, type Printed, type Sample } from './noise.ts'
import {
  groupsOf,
  hasUnit,
  haveOneSkeleton,
  isInName,
  isNumber,
  unorderedTextOf,
  type LineGroup,
  type Row
} from './words.ts'

/** Compares the whole text of two failures, word by word. A difference is given as a sentence. */

const LIMIT =
  / [<>]=? |exceed|budget|\blimit\b(?!=)|threshold|toleran|within|below|above|at (?:most|least)|(?:less|greater|more) ?than/i
const EQUALITY = / [!=]= /
/** How assertions say that two values had to be equal, and how they say that near would have done. */
const EXACT = / [!=]==? |equal|\bto ?be(?:\(| -?\d)|\bwant(?:ed)?\b|\bbut (?:was|got)\b|^(?:actual|got): /im
const APPROXIMATE = /±|\+\/-|approx|almost|close|near|delta|epsilon|places|\bunder\b|[ar]tol\b/i
/** A sum of floats may end in other digits in each run. A number that is shorter than this is no such sum. */
const NOISY_DIGITS = 6
/** A status, an exit code or a signal has at most this many digits. */
const CODE = /^-?\d{1,3}$/
const SHOWN_BEFORE = 50
const SHOWN_CHARS = 140

/** Two lines, each clipped around the first character in which they differ. */
function linesDiffer(here: string | undefined, before: string | undefined): string {
  let at = 0
  while (here && at < here.length && here[at] === before?.[at]) at++
  const from = Math.max(here?.length ?? 0, before?.length ?? 0) > SHOWN_CHARS ? Math.max(0, at - SHOWN_BEFORE) : 0
  const shown = (line: string | undefined): string =>
    line === undefined
      ? 'missing'
      : quote(
          `${from > 0 ? '…' : ''}${line.slice(from, from + SHOWN_CHARS)}${line.length > from + SHOWN_CHARS ? '…' : ''}`
        )
  return `The first line that differs is ${shown(here)} here, and ${shown(before)} on the base.`
}

/** A number that has a line to itself belongs to a limit that is named within two lines of it. */
function isBesideLimit({ line, at, parts }: Row, lines: string[]): boolean {
  if (EQUALITY.test(line)) return false
  const nearby = parts.filter(isNumber).length === 1 ? lines.slice(Math.max(0, at - 2), at + 3) : [line]
  return nearby.some(text => LIMIT.test(text))
}

/** What the rows print in one position. A word that all of them print is given once. */
function columnOf(rows: Row[], position: number): string[] {
  const words = rows.map(({ parts }) => parts[position] ?? '')
  return words.every(word => word === words[0]) ? words.slice(0, 1) : words
}

function unchangedNumbers(groups: LineGroup[], earlier: LineGroup[]): number[] {
  const numbers: number[] = []
  for (const [at, { rows }] of groups.entries())
    for (const [row, { parts }] of rows.slice(0, 2).entries()) {
      const before = earlier[at]?.rows[row]?.parts ?? []
      for (let position = 1; position < parts.length; position += 2) {
        const word = parts[position] as string
        if (word === before[position] && isNumber(word)) numbers.push(Number(word))
      }
    }
  return numbers
}

/** What a message says of its numbers. */
const traitsOfMessage = memoize((failure: Failure) => {
  const { lines, inMessage } = comparedLinesOf(failure)
  const message = lines.slice(0, inMessage).join('\n')
  return {
    holdsCodes: CODES.test(message.toLowerCase()),
    isExact: EXACT.test(message) && !LIMIT.test(message) && !APPROXIMATE.test(message)
  }
})

/** `samples` are the base's failures that have the skeleton of `earlier`. */
function differenceInWords(failure: Failure, earlier: Failure, samples: Sample[]): string | undefined {
  const [groups, earlierGroups] = [groupsOf(failure), groupsOf(earlier)]
  const { lines, inMessage } = comparedLinesOf(earlier)
  const { holdsCodes, isExact } = traitsOfMessage(earlier)
  let unchanged: number[] | undefined

  const kindOf = (words: string[], row: Row, position: number): Difference['kind'] => {
    if (!words.every(isNumber)) return 'other'
    const isFraction = words.some(word => /\.|e[-+]/i.test(word)) && !isInName(row, position)
    if (isFraction || hasUnit(row, position)) {
      const isShort = words.every(word => word.replace(/e.*|\D/gi, '').length < NOISY_DIGITS)
      // Outside the message stand the failing source and the parameters of a subtest, which say which check it is.
      return isShort && (isExact || EQUALITY.test(row.line) || row.at >= inMessage) ? 'exact' : 'measurement'
    }
    if (holdsCodes && words.every(word => CODE.test(word))) return 'code'
    return isBesideLimit(row, lines) ? 'measurement' : 'other'
  }

  const rowsAgree = (rows: Row[], earlierRows: Row[], rowsOf: (sample: Sample) => Row[]): boolean =>
    (earlierRows[0]?.parts ?? []).every((word, position) => {
      const printsWord = ({ parts }: Row): boolean => parts[position] === word
      if (rows.every(printsWord) && earlierRows.every(printsWord)) return true
      const [now, before] = [columnOf(rows, position), columnOf(earlierRows, position)]
      if (String(now) === String(before)) return true
      const onBase = samples.map(sample => ({ sample, words: columnOf(rowsOf(sample), position) }))
      const kind = kindOf(now.concat(before), earlierRows[0] as Row, position)
      unchanged ??= unchangedNumbers(groups, earlierGroups)
      return isNoise({ now, before, onBase, kind, unchanged })
    })

  for (let at = 0; at < Math.max(groups.length, earlierGroups.length); at++) {
    const [group, earlierGroup] = [groups[at], earlierGroups[at]]
    if (!group || group.skeleton !== earlierGroup?.skeleton)
      return linesDiffer(group?.rows[0].line, earlierGroup?.rows[0].line)
    const [{ rows }, { rows: earlierRows }] = [group, earlierGroup]
    const rowsOf = (sample: Sample): Row[] => groupsOf(sample.failure)[at]?.rows ?? []
    const counts = samples.map(sample => ({ sample, words: [String(rowsOf(sample).length)] }))
    const differ = (row: number): string => linesDiffer(rows[row]?.line, earlierRows[row]?.line)
    if (rows.length === earlierRows.length && counts.every(({ words }) => Number(words[0]) === rows.length)) {
      const rowAt = (all: Row[], row: number): Row[] => all.slice(row, row + 1)
      const row = rows.findIndex(
        (_, n) => !rowsAgree(rowAt(rows, n), rowAt(earlierRows, n), sample => rowAt(rowsOf(sample), n))
      )
      if (row >= 0) return differ(row)
    } else if ((rows.length !== earlierRows.length && !varies(counts)) || !rowsAgree(rows, earlierRows, rowsOf)) {
      const row = rows.findIndex(({ line }, n) => line !== earlierRows[n]?.line)
      return differ(row < 0 ? rows.length : row)
    }
  }
  return undefined
}

/** What is compared of a failure beside its lines. Each must be equal, unless it varies on the base. */
const UNSHOWN: readonly { of: (failure: Failure) => string; differs: string }[] = [
  {
    of: ({ credentials = '' }) => credentials,
    differs: 'It differs from the base in a value that is masked as a credential.'
  },
  {
    of: failure => comparedLinesOf(failure).dropped,
    differs: 'It differs from the base in the numbers of lines that are too many to keep.'
  }
]

const repeatsOf = ({ repeats = 0 }: Failure): string => String(repeats)

export interface TextEvidence {
  /** The base's failures of the test, asked for only if they are needed. */
  samples: () => Sample[]
  /** A log and a report may repeat different lines of one failure. */
  sameOrigin: boolean
}

const isIdentical = (failure: Failure, earlier: Failure): boolean =>
  failure.message === earlier.message &&
  failure.context === earlier.context &&
  failure.whole?.message === earlier.whole?.message &&
  failure.whole?.context === earlier.whole?.context &&
  failure.credentials === earlier.credentials &&
  failure.repeats === earlier.repeats &&
  earlier.hash === undefined

/** A digest that kept only a hash still has the start of the text, which may show the difference. */
function differenceFromHash(failure: Failure, earlier: Failure): string | undefined {
  if (hasHashedText(failure, earlier)) return undefined
  const unproven = "The base's digest does not hold all of this failure's text, and its log was not read."
  return differenceInWords({ ...failure, whole: undefined }, earlier, []) ?? unproven
}

/** Whether only the order differs, and the base's own failures show that it comes by chance, as that of a hash map does. */
function isReordered(failure: Failure, earlier: Failure, samples: Sample[]): boolean {
  const isAlike = (other: Failure): boolean => unorderedTextOf(other) === unorderedTextOf(earlier)
  if (samples.length < 2 || !isAlike(failure)) return false
  const alike = samples.filter(sample => isAlike(sample.failure))
  return varies(alike.map(sample => ({ sample, words: comparedLinesOf(sample.failure).lines })))
}

const chanceNumbersOf = (failure: Failure): string[] => failure.message.split('\n').flatMap(chanceNumbersIn)

/** What looks like a free port or an address is masked. If every failure of the base prints the same one, it is a value. */
function differenceInMaskedNumbers(failure: Failure, samples: Sample[]): string | undefined {
  if (countExecutions(samples) < 2 || failure.kind === 'timeout') return undefined
  const [first = [], ...others] = samples.map(sample => chanceNumbersOf(sample.failure))
  const here = chanceNumbersOf(failure)
  const lost = first.find(number => !here.includes(number) && others.every(numbers => numbers.includes(number)))
  return lost && `Every failure on the base prints ${quote(lost)}, and this one does not.`
}

export function differenceInText(failure: Failure, earlier: Failure, evidence: TextEvidence): string | undefined {
  if (isIdentical(failure, earlier)) return undefined
  const comparable = evidence.samples().filter(sample => sample.failure.hash === earlier.hash)
  const samples = comparable.filter(sample => haveOneSkeleton(sample.failure, earlier))
  const differsIn = (of: (failure: Failure) => string): boolean =>
    of(failure) !== of(earlier) && !varies(samples.map((sample): Printed => ({ sample, words: [of(sample.failure)] })))
  const inWords = (): string | undefined => {
    const found = differenceInWords(failure, earlier, samples)
    return found && !isReordered(failure, earlier, comparable) ? found : undefined
  }
  const difference =
    (earlier.hash === undefined
      ? (inWords() ?? UNSHOWN.find(({ of }) => differsIn(of))?.differs)
      : differenceFromHash(failure, earlier)) ?? differenceInMaskedNumbers(failure, samples)
  if (difference || !evidence.sameOrigin || earlier.fromOldDigest || failure.kind === 'timeout') return difference
  return differsIn(repeatsOf)
    ? `It repeats ${repeatsOf(failure)} of its lines here, and ${repeatsOf(earlier)} on the base.`
    : undefined
}
