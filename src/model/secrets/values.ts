/**
 * Tells a credential from an ordinary word in the same place. Masking too much is no safe default: two different
 * failures would then read the same, and one could excuse the other.
 */

export const MASK = '***'

/** A variable, a template, an earlier mask, or the lack of a value. */
const PLACEHOLDER =
  /^(?:\*+|\$\{.*|\$\(.*|\$[A-Z_]+|\{\{.*|<.*>|%\w+%|%s|\{\w*\}|\.{3}|none|null|nil|undefined|true|false|yes|no|\[\w+\])$/i

/** What a message, a type or a test's result may say right after `password:`. */
const ORDINARY_WORD =
  /^(?:required|optional|missing|empty|blank|unset|invalid|incorrect|wrong|expired|denied|rejected|mismatch|unknown|present|absent|expected|actual|string|bytes|boolean|object|enabled|disabled|included?|inherit|omit|read|write|pass(?:ed)?|fail(?:ed|ure)?|error|skip(?:ped)?|success|\w+(?:Error|Exception))[.!:]?$/i

/** Source code in a traceback, such as `self.password` or `getenv(`. */
const EXPRESSION =
  /^(?:[A-Za-z_]{1,40}\.[\w.]{0,80}(?:[Pp]ass|PASS|[Pp]wd|[Ss]ecret|SECRET|[Tt]oken|TOKEN|[Kk]ey|KEY)[A-Za-z_]*$|(?:self|this)\.|[A-Za-z_][A-Za-z_.]*\d{0,3}[([]|[([{<]|await$|new$)/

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
  isOrdinary(value, false) || STATUS.test(value) || AMOUNT.test(value) || COMPOUND_NAME.test(value)

export const isPlaceholder = (value: string): boolean => PLACEHOLDER.test(value)

export const isConstant = (value: string): boolean => /^[A-Z]+\d{0,3}(?:_[A-Z]+\d{0,3})+$/.test(value)

export const isOrdinary = (value: string, quoted: boolean): boolean =>
  isPlaceholder(value) || MEASUREMENT.test(value) || (!quoted && (ORDINARY_WORD.test(value) || EXPRESSION.test(value)))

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
