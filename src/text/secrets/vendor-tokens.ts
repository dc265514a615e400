import { rules } from '@secretlint/secretlint-rule-preset-recommend'
import type { Span } from './spans.ts'
import { WORD_START } from './values.ts'

/**
 * The shapes of vendors' tokens come from secretlint's recommended rules. The bundle reads those only when `rules` is
 * first used, which takes a word that could be a token.
 */

/** The part of secretlint's interface for rules that its scanners use. Its own engine is asynchronous. */
interface Rule {
  meta: { type: string }
  create: (context: Context, options: object) => Scanner
}

interface Context {
  createTranslator: () => () => string
  report: (finding: { range: Span }) => void
}

interface Scanner {
  file?: (source: { content: string; filePath: string }) => void
}

/** A short prefix and 32 hex digits. The prefix has a letter past `f`, which rules out a commit or a checksum. */
const HEX_TOKEN = /[a-z]{1,5}[g-z]_?[\dA-Fa-f]{32}/
/** A word that may be a token: a `HEX_TOKEN`, or a short prefix and a long body. */
const CANDIDATE = new RegExp(
  String.raw`${WORD_START}(?:[a-z]{2,10}[_-][\w+/-]{20}|${HEX_TOKEN.source})[\w.+/=-]{0,4000}`,
  'g'
)
/** A quick test for such a word. */
const LONG_WORD = /(?<![\w-])[\w-]{24}/
const LONG_PART = /(?![\da-f]{30})[A-Za-z\d]{30}/

/** Names of tests, runners and files are long too, but their parts are short, of one case, or plain words. */
const hasGeneratedPart = (word: string): boolean =>
  /\d|[A-Z]{2}/.test(word) &&
  (word.match(/[A-Za-z\d]{9,}/g) ?? []).some(part => /[a-z]\d*[A-Z]/.test(part) && /[A-Z]\d*[a-z]/.test(part))

const mayBeToken = (word: string): boolean => HEX_TOKEN.test(word) || LONG_PART.test(word) || hasGeneratedPart(word)

let found: Span[] = []
let scanners: Scanner[] | undefined

function scan(word: string): Span[] {
  const context: Context = { createTranslator: () => () => '', report: ({ range }) => found.push(range) }
  // The other rules obey comments such as `secretlint-disable`, which a log must not be able to give.
  scanners ??= (rules as Rule[]).filter(({ meta }) => meta.type === 'scanner').map(rule => rule.create(context, {}))
  found = []
  for (const scanner of scanners) scanner.file?.({ content: word, filePath: 'job.log' })
  return found
}

export function findVendorTokens(text: string): Span[] {
  if (!LONG_WORD.test(text)) return []
  return [...text.matchAll(CANDIDATE)].flatMap(({ 0: word, index }) => {
    if (!mayBeToken(word)) return []
    // After a backslash, the first letter may belong to an escaped line break.
    const readings = text[index - 1] === '\\' ? [word, ` ${word.slice(1)}`] : [word]
    return readings.flatMap(scan).map(([start, end]): Span => [index + start, index + end])
  })
}
