import { memoize, unique } from '../../../model/collections.ts'
import { maskNoise } from '../../../text/masking.ts'
import type { Failure } from '../../../model/tests.ts'

interface Masked {
  /** The text without its noise and its values. */
  text: string
  values: number[]
}

export interface Fingerprint extends Masked {
  /** The tool printed nothing that could tell this failure from another. */
  blank: boolean
}

const NUMBER = /(?<![\w.])(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)(?:( ?(?:ms|us|ns|s|sec|seconds)\b)|(?!\w|\.\d))/g
/** On a line with these words, a time is a measured value. On any other line it is noise. */
const COMPARES = / [<>]=? |assert|expect|exceed|budget|too slow/
/** Whole numbers in a message with these words are codes: 404 is not nearly 500. */
export const CODES =
  /status|(?<![a-z])(?:error|exit|return)?code(?![a-z])|errno|signal|http|== 20[0-4]\b|(?:hip|cuda|cu)[a-z]{0,12}(?:error|success)|\berror[ :=#]+\d/
const SAYS_NOTHING = /^(?:|failed|(?:exit code:?|exited with error code) -?\d+)$/

function maskAnew(message: string): Masked {
  const quiet = maskNoise(message)
  const holdsCodes = CODES.test(quiet)
  const values: number[] = []
  const lines = quiet.split('\n').map(line =>
    line.replace(NUMBER, (whole, digits: string, unit?: string) => {
      if (holdsCodes && !unit && /^-?\d+$/.test(digits)) return whole
      if (unit && !COMPARES.test(line)) return '<time>'
      values.push(Number(digits))
      return `#${unit ?? ''}`
    })
  )
  // An assertion in a loop repeats its lines any number of times.
  return { text: unique(lines).join('\n'), values }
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

/** The folders and the name of a failure's file. */
export const partsOf = ({ location }: Failure): string[] => location?.file.toLowerCase().split(/[\\/]+/) ?? []

/**
 * Failures with one cause have equal fingerprints. That groups them into a finding, but is not enough for one to excuse
 * another.
 */
export const fingerprintOf = memoize((failure: Failure): Fingerprint => {
  const { kind, message, frame = '' } = failure
  if (kind === 'timeout') return { text: [kind, frame].join('\n'), values: [], blank: false }
  const { text, values } = mask(message)
  const file = partsOf(failure).at(-1) ?? ''
  // Some tools' summaries cut a message to the terminal's width and end it with dots.
  const blank =
    !frame &&
    !(kind === 'crash' && text) &&
    ((SAYS_NOTHING.test(text) && (!file || !text)) || (!file && /^.*\.\.\.$/.test(text)))
  return { text: [kind, file, frame, text].join('\n'), values, blank }
})
