import { memoize } from '../model/collections.ts'
import type { Failure } from '../model/tests.ts'

export interface Fingerprint {
  /** Equal for failures with one cause. */
  text: string
  /** The measured values that the text masks. */
  values: number[]
  /** The tool printed nothing that could tell this failure from another. */
  blank: boolean
}

const NUMBER = /(?<![\w.])(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)(?:( ?(?:ms|us|ns|s|sec|seconds)\b)|(?!\w|\.\d))/g
/** On a line with these words, a time is a measured value. On any other line it is noise. */
const COMPARES = / [<>]=? |assert|expect|exceed|budget|too slow/
/** Whole numbers in a message with these words are codes: 404 is not nearly 500. */
const CODES =
  /status|(?<![a-z])(?:error|exit|return)?code(?![a-z])|errno|signal|http|== 20[0-4]\b|(?:hip|cuda|cu)[a-z]{0,12}(?:error|success)|\berror[ :=#]+\d/
const SAYS_NOTHING = /^(?:|failed|(?:exit code:?|exited with error code) -?\d+)$/

/** Sums up the values of a repeated line: the first two (the sides of an equality), the least and the greatest. */
const summarise = (rows: number[][]): number[] =>
  (rows[0] ?? []).flatMap((first, column) => {
    const all = rows.map(row => row[column] ?? NaN)
    return [first, all[1] ?? first, Math.min(...all), Math.max(...all)]
  })

function mask(message: string): Omit<Fingerprint, 'blank'> {
  const quiet = NOISE.reduce((rest, [pattern, mask]) => rest.replace(pattern, mask), message.toLowerCase())
  const holdsCodes = CODES.test(quiet)
  // An assertion in a loop repeats its lines any number of times.
  const lines = new Map<string, number[][]>()
  for (const line of quiet.split('\n')) {
    const values: number[] = []
    const masked = line.replace(NUMBER, (whole, digits: string, unit?: string) => {
      if (!unit && holdsCodes && /^-?\d+$/.test(digits)) return whole
      if (!unit || COMPARES.test(line)) values.push(Number(digits))
      return unit && !COMPARES.test(line) ? '<time>' : `#${unit ?? ''}`
    })
    lines.set(masked, [...(lines.get(masked) ?? []), values])
  }
  return { text: [...lines.keys()].join('\n'), values: [...lines.values()].flatMap(summarise) }
}

const partsOf = ({ location }: Failure): string[] => location?.file.toLowerCase().split(/[\\/]+/) ?? []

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

const contextOf = memoize(({ context = '' }: Failure) => mask(context))

const near = (a: number, b: number): boolean => a === b || (a / b >= 0.5 && a / b <= 2)

const agree = (a: Omit<Fingerprint, 'blank'>, b: Omit<Fingerprint, 'blank'>): boolean =>
  a.text === b.text && a.values.every((value, index) => near(value, b.values[index] ?? NaN))

/** Whether two failures are the same: equal fingerprints and context, and measured values within 2×. */
export function isSameFailure(a: Failure, b: Failure): boolean {
  if (fingerprintOf(a).blank || !agree(fingerprintOf(a), fingerprintOf(b))) return false
  const [folder, other] = [partsOf(a).at(-2), partsOf(b).at(-2)]
  const elsewhere = a.kind !== 'timeout' && folder && other && folder !== other && !/\d|^\.\.?$/.test(folder + other)
  return !elsewhere && agree(contextOf(a), contextOf(b))
}
