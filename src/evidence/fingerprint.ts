import { memoize } from '../model/collections.ts'
import { maskNoise } from '../model/masking.ts'
import type { Failure } from '../model/tests.ts'
import { valuesAgree, type Values } from './values.ts'

interface Masked extends Values {
  /** The text without its noise and its values. */
  text: string
}

export interface Fingerprint extends Masked {
  /** The tool printed nothing that could tell this failure from another. */
  blank: boolean
}

const NUMBER = /(?<![\w.])(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)(?:( ?(?:ms|us|ns|s|sec|seconds)\b)|(?!\w|\.\d))/g
/** On a line with these words, a time is a measured value. On any other line it is noise. */
const COMPARES = / [<>]=? |assert|expect|exceed|budget|too slow/
/** Whole numbers in a message with these words are codes: 404 is not nearly 500. */
const CODES =
  /status|(?<![a-z])(?:error|exit|return)?code(?![a-z])|errno|signal|http|== 20[0-4]\b|(?:hip|cuda|cu)[a-z]{0,12}(?:error|success)|\berror[ :=#]+\d/
/** In a message with these words, whole numbers are measured against a limit. In any other they are counts. */
const HAS_LIMIT =
  / [<>]=? |exceed|budget|limit|threshold|toleran|within|below|above|at (?:most|least)|(?:less|greater|more) ?than/
/** A whole number from here on is more often a size or an identifier than a count. */
const LARGEST_COUNT = 9999
const SAYS_NOTHING = /^(?:|failed|(?:exit code:?|exited with error code) -?\d+)$/

interface Value {
  value: number
  isCount: boolean
}

/** Sums up the values of a repeated line: the first two (the sides of an equality), the least and the greatest. */
const summarise = (rows: Value[][]): Value[] =>
  (rows[0] ?? []).flatMap((first, column) => {
    const all = rows.map(row => row[column]?.value ?? NaN)
    // A line that a loop repeats shows data, which may differ from run to run.
    const isCount = rows.length <= 2 && rows.every(row => row[column]?.isCount)
    return [first.value, all[1] ?? first.value, Math.min(...all), Math.max(...all)].map(value => ({ value, isCount }))
  })

function maskAnew(message: string): Masked {
  const quiet = maskNoise(message)
  const holdsCodes = CODES.test(quiet)
  const hasLimit = HAS_LIMIT.test(quiet)
  // An assertion in a loop repeats its lines any number of times.
  const lines = new Map<string, Value[][]>()
  for (const line of quiet.split('\n')) {
    const values: Value[] = []
    const masked = line.replace(NUMBER, (whole, digits: string, unit?: string) => {
      const isWhole = !unit && /^-?\d+$/.test(digits)
      if (isWhole && holdsCodes) return whole
      if (unit && !COMPARES.test(line)) return '<time>'
      const value = Number(digits)
      const countsFailures = /\b(?:assertions|failures)\b/.test(line)
      values.push({ value, isCount: isWhole && (countsFailures || !hasLimit) && Math.abs(value) <= LARGEST_COUNT })
      return `#${unit ?? ''}`
    })
    lines.set(masked, [...(lines.get(masked) ?? []), values])
  }
  const all = [...lines.values()].flatMap(summarise)
  return {
    text: [...lines.keys()].join('\n'),
    values: all.map(({ value }) => value),
    isCount: all.map(({ isCount }) => isCount)
  }
}

const MOST_REMEMBERED = 10_000
const maskedTexts = new Map<string, Masked>()

/** Thousands of failures often share one message, which is then masked once. */
function mask(message: string): Masked {
  let masked = maskedTexts.get(message)
  if (masked) return masked
  if (maskedTexts.size >= MOST_REMEMBERED) maskedTexts.clear()
  maskedTexts.set(message, (masked = maskAnew(message)))
  return masked
}

const partsOf = ({ location }: Failure): string[] => location?.file.toLowerCase().split(/[\\/]+/) ?? []

/** Its text is equal for failures with one cause. */
export const fingerprintOf = memoize((failure: Failure): Fingerprint => {
  const { kind, message, frame = '' } = failure
  if (kind === 'timeout') return { text: [kind, frame].join('\n'), values: [], isCount: [], blank: false }
  const { text, values, isCount } = mask(message)
  const file = partsOf(failure).at(-1) ?? ''
  // Some tools' summaries cut a message to the terminal's width and end it with dots.
  const blank =
    !frame &&
    !(kind === 'crash' && text) &&
    ((SAYS_NOTHING.test(text) && (!file || !text)) || (!file && /^.*\.\.\.$/.test(text)))
  return { text: [kind, file, frame, text].join('\n'), values, isCount, blank }
})

/** All that is compared of a failure. One failure may be compared with thousands. */
const comparedPartsOf = memoize((failure: Failure) => ({
  fingerprint: fingerprintOf(failure),
  context: mask(failure.context ?? ''),
  folder: partsOf(failure).at(-2)
}))

const agree = (now: Masked, before: Masked): boolean => now.text === before.text && valuesAgree(now, before)

/** Whether a failure is the same as an earlier one, and no worse: the same assertion, with values that agree. */
export function isSameFailure(failure: Failure, earlier: Failure): boolean {
  const now = comparedPartsOf(failure)
  const before = comparedPartsOf(earlier)
  if (now.fingerprint.blank || !agree(now.fingerprint, before.fingerprint)) return false
  const { folder } = now
  const other = before.folder
  const elsewhere =
    failure.kind !== 'timeout' && folder && other && folder !== other && !/\d|^\.\.?$/.test(folder + other)
  return !elsewhere && agree(now.context, before.context)
}
