import { CREDENTIAL_WORDS, maskNamedValues } from './secrets/named-values.ts'
import { maskPrivateKeys } from './secrets/private-keys.ts'
import { PLACES } from './secrets/places.ts'
import { TOKENS } from './secrets/tokens.ts'
import { MASK } from './secrets/values.ts'

/** Plain text with a word for a credential in it, which the search for those words finds anyway. */
const IMPLIED_SIGN = new RegExp(String.raw`^[\w -]*(?:${CREDENTIAL_WORDS})[\w '=]*$`, 'i')
/** The alternatives of all signs, each once. A `|` inside a group does not split a sign. */
const PLACE_SIGNS = [...new Set(PLACES.flatMap(({ sign }) => sign.source.split(/\|(?![^(]*\))/)))]

/** Most text holds no credential, so the slower rules run only on text that has a quick sign of one. */
const ANY_SIGN = new RegExp([CREDENTIAL_WORDS, ...PLACE_SIGNS.filter(sign => !IMPLIED_SIGN.test(sign))].join('|'), 'i')

const TOKEN_SIGN = new RegExp(TOKENS.map(({ pattern, sign = pattern }) => sign.source).join('|'))

/** A token starts a word, or follows an escaped line break, `:` or `=`. */
const ANY_TOKEN = new RegExp(
  String.raw`(?:(?<![A-Za-z\d])|(?<=\\[nrt]|%3[AD]))(?:${TOKENS.map(({ pattern }) => pattern.source).join('|')})`,
  'g'
)

function maskPlaces(text: string): string {
  let rest = text
  for (const { sign, pattern, isSecret } of PLACES)
    if (sign.test(rest))
      rest = rest.replace(pattern, (whole, before: string) =>
        (isSecret?.(whole.slice(before.length)) ?? true) ? before + MASK : whole
      )
  return rest
}

/**
 * Replaces credentials by `***`, and keeps every line break. GitHub masks secrets in logs but not in artifacts, so
 * everything that is kept of either goes through here.
 */
export function redact(text: string): string {
  const rest = TOKEN_SIGN.test(text) ? text.replace(ANY_TOKEN, MASK) : text
  return ANY_SIGN.test(rest) ? maskNamedValues(maskPlaces(maskPrivateKeys(rest))) : rest
}
