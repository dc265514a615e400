import { maskNamedValues } from './secrets/named-values.ts'
import { maskPrivateKeys } from './secrets/private-keys.ts'
import { PLACES } from './secrets/places.ts'
import { TOKENS } from './secrets/tokens.ts'
import { MASK } from './secrets/values.ts'

/** Most text holds no credential, so each kind is looked for only if the text has a quick sign of it. */
const LONG_WORD = /[\w.+/-]{19}/
const ANY_SIGN = new RegExp(
  ['pass|pwd|secret|token|key|auth|credential|session|csrf|xsrf|_pat', ...PLACES.map(({ sign }) => sign.source)].join(
    '|'
  ),
  'i'
)

let anyToken: RegExp | undefined

function maskTokens(text: string): string {
  anyToken ??= new RegExp(
    `(?:(?<![A-Za-z\\d])|(?<=\\\\[nrt]|%3[AD]))(?:${TOKENS.map(({ pattern }) => pattern.source).join('|')})`,
    'g'
  )
  return text.replace(anyToken, MASK)
}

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
  const rest = LONG_WORD.test(text) ? maskTokens(text) : text
  return ANY_SIGN.test(rest) ? maskNamedValues(maskPlaces(maskPrivateKeys(rest))) : rest
}
