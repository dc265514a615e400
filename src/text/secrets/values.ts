/** Tells a credential from an ordinary word in the same place, which must stay readable. */

import { anyOf } from '../any-of.ts'

export const MASK = '***'

/** A quote, which may be escaped or be an entity. */
export const QUOTE = String.raw`(?:\\{0,3}["'\x60]|&quot;|&#3[49];|&#x27;|%22)`

/** A token starts a word, or follows an escaped line break, `:` or `=`. */
export const WORD_START = String.raw`(?:(?<![A-Za-z\d])|(?<=\\[nrt]|%3[AD]))`

/** A variable, a template, an earlier mask, or the lack of a value. */
const PLACEHOLDER =
  /^(?:\*+|\$\{.*|\$\(.*|\$[A-Z_]+|\{\{.*|<.*>|%\w+%|%s|\{\w*\}|\.{3}|none|null|nil|undefined|true|false|yes|no|\[\w+\])$/i

/** What a message, a type or a test's result may say right after `password:`. */
const ORDINARY_WORD = anyOf({ before: /^/, after: /[.!:]?$/, flags: 'i' }, [
  [/required|optional/, 'required'],
  [/missing|empty|blank|unset/, 'missing'],
  [/invalid|incorrect|wrong|expired|denied|rejected|mismatch/, 'invalid'],
  [/unknown|present|absent/, 'unknown'],
  [/expected|actual/, 'expected'],
  [/size|length|string|bytes|boolean|object/, 'size'],
  [/enabled|disabled|included?|inherit|omit/, 'enabled'],
  [/read|write/, 'read'],
  [/pass(?:ed)?|fail(?:ed|ure)?|error|skip(?:ped)?|success/, 'passed'],
  [/\w+(?:Error|Exception)/, 'KeyError']
])

/** Source code in a traceback that names another value, such as `self.password`. */
const REFERENCE =
  /^(?:[A-Za-z_]{1,40}\.[\w.]{0,80}(?:[Pp]ass|PASS|[Pp]wd|[Ss]ecret|SECRET|[Tt]oken|TOKEN|[Kk]ey|KEY)[A-Za-z_]*(?:,|$)|(?:self|this)\.|await$|new$)/

/** The start of a call, an index or a collection, made of nothing but names, small numbers and what joins them. */
const BRACKETED_CODE =
  /^(?:[A-Za-z_][A-Za-z_.]*\d{0,3})?[([{<](?:[A-Za-z_]\w*\b|\d{1,3}\b|[.,:;=*?&/([{<-]|[)\]}>](?!\w))*$/

/** A string in such code, and all after it. */
const STRING_ARGUMENT = /(?<=[([{,=][bfr]?)["'`].*/

const CLOSER_OF: Record<string, string> = { '(': ')', '[': ']', '{': '}', '<': '>' }

/** What a form or a validator says about a field. */
const COMPLAINT = anyOf({ before: /\b/, after: /\b/, flags: 'i' }, [
  [/must|should|cannot|can't/, 'Password must have a digit'],
  [/please|enter|needs?/, 'Please enter a password'],
  [/required|mandatory|invalid/, 'Password is required'],
  [/incorrect|expired|differs?/, 'The password is incorrect'],
  [/blank|empty|missing/, 'The password is blank'],
  [/at (?:least|most)|too (?:short|long|weak|common)/, 'Use at least 8 characters'],
  [/(?:not|n't) (?:match|valid|allowed)/, 'The passwords do not match']
])
const PLAIN_WORDS = /^(?:[("]?(?:[\p{L}'’-]+|\d{1,3})[")]?[,.:;!]?(?: |$))+$/u
/** In any language: a capital, and then a full stop or more words than a passphrase usually has. */
const FULL_SENTENCE = /^\p{Lu}\S*(?:(?: \S+){2,}\.|(?: [^\s\p{Lu}]+){5,})$/u

/** A time, or a number with a unit, as in `time_to_first_token=12.5ms`. */
const MEASUREMENT = /^(?:\d{4}-\d\d-\d\dT[\d:.+-]{5,}Z?|\d+\.\d+(?:[mnu]?s|e[+-]\d+))$/

/** What a report or a compiler says of a pass. */
const STATUS =
  /^(?:[a-z]+(?:ed|ing)|success(?:ful)?|partial|complete|timeout|unstable|(?:for|back)ward|second|inline)$/i
/** A count, a share or a time, such as `12/15` or `99.5%`. Six digits or more may be a password. */
const AMOUNT = /^(?!\d{6,}$)[\d.,/:%]+(?:m?s)?$/
/** A name made of several words, or a path: `loop-vectorize`, `InstCombine`, `test_sums[2]`, `Cart.Sums2`. */
const COMPOUND_NAME =
  /^(?:[A-Za-z]+(?:[_-][A-Za-z]+)+$|[A-Z]?[a-z]+(?:[A-Z][a-z]+)+$|[Tt]est[_A-Z-]|[\w-]+(?:[./#]|::)[A-Za-z_])/

/** Whether the value of a field called `pass` is about a test or a compiler's pass, and so is no password. */
export const isAboutAPass = (value: string): boolean =>
  !looksGenerated(value) &&
  (isOrdinary(value, false) || STATUS.test(value) || AMOUNT.test(value) || COMPOUND_NAME.test(value))

/** Whether it is a result, as after the dots in `check_password ..... Passed`. */
export const isResult = (value: string): boolean => STATUS.test(value) || value.startsWith('*')

/** Whether it is a message about the field. A passphrase has words too, but no complaint or full stop. */
export const isMessage = (value: string): boolean =>
  value.length <= 300 &&
  (PLAIN_WORDS.test(value)
    ? COMPLAINT.test(value) || FULL_SENTENCE.test(value)
    : COMPLAINT.test(value) && value.split(' ').length >= 4 && !/[A-Za-z]\d|\d[A-Za-z]/.test(value))

const isPlaceholder = (value: string): boolean => PLACEHOLDER.test(value) && !looksGenerated(value)

export const isRealValue = (value: string): boolean => !isPlaceholder(value.replace(/^["']|["']$/g, ''))

export const isUnusualValue = (value: string): boolean => !isOrdinary(value, false)

export const isConstant = (value: string): boolean => /^[A-Z]+\d{0,3}(?:_[A-Z]+\d{0,3})+$/.test(value)

/** Code closes its bracket on the same line, or goes on in the next. `following` is the rest of the line. */
function isCode(value: string, following: string): boolean {
  if (REFERENCE.test(value)) return true
  if (value.length > 200 || !BRACKETED_CODE.test(value.replace(STRING_ARGUMENT, '')) || looksGenerated(value))
    return false
  const closer = CLOSER_OF[/[([{<]/.exec(value)?.[0] ?? ''] ?? ''
  // A quote straight after a word ends the string in which the value stands.
  const line =
    /\w\w$/.test(value) && /^["']/.test(following) && !STRING_ARGUMENT.test(value) ? value : value + following
  return line.includes(closer) || /[([{,]$/.test(line)
}

export const isOrdinary = (value: string, quoted: boolean, following = ''): boolean =>
  isPlaceholder(value) ||
  MEASUREMENT.test(value) ||
  (!quoted && (ORDINARY_WORD.test(value) || isCode(value, following)))

/**
 * Whether it looks machine-made: it has digits and both cases, and switches between them more often than a name such as
 * `TestConv2dForward` does.
 */
export function looksGenerated(value: string): boolean {
  const letters = value.replace(/[^A-Za-z\d]/g, '')
  if (letters.length < 8 || /\s|[a-z]{5}/.test(value) || ![/\d/, /[a-z]/, /[A-Z]/].every(kind => kind.test(letters)))
    return false
  const changes = value.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])|[^\w./:,=-](?=\w)/g)?.length ?? 0
  return changes * 3 >= letters.length
}

/** A stricter test, for names that mostly mean something else: a long mix of digits and both cases. */
export const looksLikeKey = (value: string): boolean =>
  /^[A-Za-z\d+/]{16,}=*$/.test(value) && /\d\D+\d/.test(value) && /[a-z]/.test(value) && /[A-Z]/.test(value)

/** Whether it looks generated, unlike a word, a constant, a path or a number. */
export function looksRandom(value: string): boolean {
  if (value.length < 8 || /\s/.test(value) || /^(?:[~.]{0,2}\/[a-z_.-]+\/|[A-Za-z]:\\|https?:)/.test(value))
    return false
  if (isConstant(value)) return false
  const caseChanges = value.match(/[a-z][A-Z]/g)?.length ?? 0
  return (
    (/\d/.test(value) && /[A-Za-z]/.test(value)) || caseChanges * 5 > value.length || /^[A-Za-z]{24,}=*$/.test(value)
  )
}
