import { MASK } from './values.ts'

/** From a key's first line to its last, or to the next key, or as far as a key can reach if its end was cut off. */
const FROM_BEGIN =
  /(BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}|Private-Lines: \d)((?:(?!-{4} ?(?:END|BEGIN)|Private-(?:MAC|Lines))[^]){0,12000})/g
/** The full lines before a last line whose first line was cut off. */
const BEFORE_END = /(?<![A-Za-z\d+/])[A-Za-z\d+/]{60,76}(?![A-Za-z\d+/])/g
const END = /-{4,5} ?END [A-Z\d ]{0,30}PRIVATE KEY/
const BASE64 = /(?<!\\)[A-Za-z\d+/]{16,}=*/g
/** The last line of a key's body, which may be short. Its end is a line break, as such or escaped. */
const LAST_LINE =
  /(?<=\*\*\*\W{1,3}(?:[nr]|\W{1,2}n)?(?:[^\n]{0,40} )?)(?<!\\)[A-Za-z\d+/]{1,15}=*(?=\W{1,3}(?:n|r\Wn)?(?:\S{0,3} {1,40})?\W{0,3}$)/

/** The lines of a key may carry a prefix, quotes or escaped line breaks, so only the encoded stretches are masked. */
function maskBody(body: string): string {
  const masked = body.replace(BASE64, MASK)
  return masked.slice(0, -200) + masked.slice(-200).replace(LAST_LINE, MASK)
}

/** Masks the bodies of private keys in PEM, OpenSSH, PGP and PuTTY form. */
export function maskPrivateKeys(text: string): string {
  if (!text.includes('PRIVATE KEY') && !text.includes('Private-Lines')) return text
  const masked = text.replace(FROM_BEGIN, (_, first: string, body: string) => first + maskBody(body))
  const end = Math.max(0, masked.search(END))
  return masked.slice(0, end).replace(BEFORE_END, MASK) + masked.slice(end)
}
