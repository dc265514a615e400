import { COMMAND_PLACES } from './secrets/commands.ts'
import { findInArguments, findInLists } from './secrets/lists.ts'
import { CREDENTIAL_WORDS, findExplainedValues, findNamedValues } from './secrets/named-values.ts'
import { PLACES } from './secrets/places.ts'
import { maskPrivateKeys } from './secrets/private-keys.ts'
import { maskSpans, occurrencesOf, type Span } from './secrets/spans.ts'
import { findTokens } from './secrets/tokens.ts'
import { looksRandom } from './secrets/values.ts'
import { findVendorTokens } from './secrets/vendor-tokens.ts'

const ALL_PLACES = [...PLACES, ...COMMAND_PLACES]

/**
 * A sign that merely contains a word for a credential. It can be left out, since those words are searched for anyway.
 */
const IMPLIED_SIGN = new RegExp(String.raw`^[\w -]*(?:${CREDENTIAL_WORDS})[\w '=]*$`, 'i')
/** The alternatives of all signs, each once. A `|` inside a group does not split a sign. */
const PLACE_SIGNS = [...new Set(ALL_PLACES.flatMap(({ sign }) => sign.source.split(/\|(?![^(]*\))/)))]

/** Most text holds no credential, so the slower rules run only on text that has a quick sign of one. */
const ANY_SIGN = new RegExp([CREDENTIAL_WORDS, ...PLACE_SIGNS.filter(sign => !IMPLIED_SIGN.test(sign))].join('|'), 'i')

/** Each takes one more search of the text. */
const MOST_REPEATED_VALUES = 50

/** The credentials that their place or their name gives away. */
function findCredentials(text: string): Span[] {
  if (!ANY_SIGN.test(text)) return []
  const spans = findNamedValues(text)
  for (const { sign, pattern, isSecret } of ALL_PLACES) {
    if (!sign.test(text)) continue
    for (const { 0: whole, 1: before = '', index } of text.matchAll(pattern))
      if (isSecret?.(whole.slice(before.length)) ?? true) spans.push([index + before.length, index + whole.length])
  }
  return spans
}

/** A credential that was found once is masked wherever else it stands, unless it could be an ordinary word there. */
function findRepeats(text: string, spans: Span[]): Span[] {
  const values = [...new Set(spans.map(span => text.slice(...span)))].filter(looksRandom)
  return values.slice(0, MOST_REPEATED_VALUES).flatMap(value => occurrencesOf(value, text))
}

/**
 * Replaces credentials by `***`, and keeps every line break. GitHub masks secrets in logs but not in artifacts, so
 * everything that is kept of either goes through here.
 */
export function redact(text: string): string {
  const rest = maskPrivateKeys(maskSpans(text, findTokens(text).concat(findVendorTokens(text))))
  const spans = findCredentials(rest).concat(findInLists(rest, findCredentials), findExplainedValues(rest))
  return spans.length === 0 ? rest : maskSpans(rest, spans.concat(findRepeats(rest, spans)))
}

/** The same for a command's arguments, where one argument can show that the next is a credential. */
export function redactArguments(argv: readonly string[]): string[] {
  const spans = findInArguments(
    argv.map(text => ({ text, isWhole: true })),
    findCredentials
  )
  return argv.map((text, index) => redact(maskSpans(text, spans[index] ?? [])))
}
