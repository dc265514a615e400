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

/** What differs from run to run and says nothing. */
const NOISE: readonly [RegExp, string][] = [
  [/\d{4}-\d\d-\d\d[t ]\d\d:\d\d:\d\d[\d.,]*z?|\b\d\d:\d\d:\d\d[\d.,]*/g, '<time>'],
  [/\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/g, '<id>'],
  // Windows' status codes look like addresses.
  [/\b0x(?![c8]0[\da-f]{6}\b)[\da-f]{5,}\b|\b(?=[a-f]{0,20}\d)[\da-f]{12,}\b/g, '<address>'],
  [/(?<![\w.-])(?:[a-z]:)?(?:[\\/][\w.~-]{1,60}){0,6}[\\/](?:_?te?mp|var[\\/]folders)[\\/][^\s'":]*/g, '<temporary>'],
  // A path's folders depend on the machine, and its line on the commit.
  [/(?<![\w.-])(?:[a-z]:)?(?:[\\/]{1,2}[\w.+@~-]{1,100}){1,40}[\\/](?=[\w.+-])/g, ''],
  [/(\.[a-z]{1,4})(?::\d+){1,2}|(\.[a-z]{1,4})\(\d+(?:,\d+)?\)/g, '$1$2'],
  [/\b\d+(?:\.\d+)? ?(?:ms|us|ns|s|sec|seconds)\b/g, '<time>'],
  [
    /\b(node|gpu|device|pid|tid|thread|process|port|index|idx|element|line|seed|worker|gw|rank)([ :=#'-]{0,3})\d+|==\d+==|\[\d+\]/g,
    '$1$2#'
  ]
]
const NUMBER = /(?<![\w.])-?\d+(?:\.\d+)?(?:e[-+]?\d+)?(?![\w]|\.\d)/g
/** Whole numbers in a message with these words are codes: 404 is not nearly 500. */
const CODES = /status|code|errno|signal|http|(?:hip|cuda|cu)[a-z]{0,12}(?:error|success)|\berror[ :=#]+\d/
const MOST_VALUES = 40

export const fingerprintOf = memoize(({ kind, message, location, frame }: Failure): Fingerprint => {
  const values: number[] = []
  const quiet = NOISE.reduce((rest, [pattern, mask]) => rest.replace(pattern, mask), message.toLowerCase())
  const holdsCodes = CODES.test(quiet)
  const lines = new Set<string>()
  for (const line of quiet.split('\n')) {
    const found: number[] = []
    const masked = line.replace(NUMBER, digits =>
      holdsCodes && /^-?\d+$/.test(digits) ? digits : (found.push(Number(digits)), '#')
    )
    // An assertion in a loop repeats itself any number of times.
    if (!lines.has(masked) && values.length < MOST_VALUES) values.push(...found)
    lines.add(masked)
  }
  const file = location?.file.split(/[\\/]/).at(-1)?.toLowerCase() ?? ''
  const said = kind === 'timeout' ? '' : [...lines].join('\n')
  const blank =
    kind !== 'timeout' &&
    !frame &&
    /^(?:|failed|(?:exit code:?|exited with error code) -?\d+)$/.test(said) &&
    (!file || !said)
  return { text: [kind, kind === 'timeout' ? '' : file, frame ?? '', said].join('\n'), values, blank }
})

const near = (a: number, b: number): boolean => a === b || (a / b >= 0.5 && a / b <= 2)

/** Whether one failure may stand as the excuse for another: the same fingerprint, and values within 2×. */
export function isSameFailure(a: Failure, b: Failure): boolean {
  const [one, other] = [fingerprintOf(a), fingerprintOf(b)]
  return (
    !one.blank && one.text === other.text && one.values.every((value, index) => near(value, other.values[index] ?? NaN))
  )
}
