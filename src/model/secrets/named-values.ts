import { isConstant, isOrdinary, looksLikeKey, looksRandom, MASK } from './values.ts'

/** Finds values by the name that they are given, in assignments, flags, headers, JSON, YAML and XML. */

/** A name is looked at only if it has one of these in it. */
export const CREDENTIAL_WORDS =
  'pass|pw|secret|token|key|auth|cred|session|csrf|xsrf|_pat|signature|jwt|bearer|sid\\b|psk|client_?assertion'

/** A name that has a word for a credential in it, from that word on. `before` is the rest of the name. */
const NAME = String.raw`(?<word>${CREDENTIAL_WORDS})(?<=(?<before>[\w.-]{0,60}(?: (?=key))?)\k<word>)(?<after>[\w-]{0,30})`
/** A quote, which may be escaped or be an entity. */
const QUOTE = String.raw`(?:\\{0,3}["'\x60]|&quot;|&#3[49];|&#x27;|%22)`
const SPACE = String.raw`[ \t]{0,40}`
/** The end of a look-up by name: `['a']`, `("a")` or `("a", nil)`. */
const END_OF_LOOKUP = String.raw`(?:${QUOTE}(?:, ?\w{1,9})?\)|${QUOTE}?\]?)`
/** A comment that shows what an expression gave, as in `a # => "b"`. */
const ARROW_COMMENT = String.raw`(?:#|//|--|;) ?(?:=>|->|→)`
const STRING_TYPE = "(?:&(?:'static )?)?(?:str|string)\\??"

/** What may stand between a name and its value. */
const SEPARATORS = [
  // The value as a field beside the name: `key="ApiKey" value=`, or `name: API_KEY` with `value:` on the next line.
  String.raw`${QUOTE}?,?\s{1,40}${QUOTE}?value${QUOTE}?${SPACE}[:=]${SPACE}`,
  String.raw`${QUOTE},\s{0,40}${QUOTE}(?:Parameter)?Value${QUOTE}: ?`,
  // The same in a property list, and in a form that is sent in parts.
  String.raw`</key>\s{0,40}<string>`,
  String.raw`(?<=; name=\\?"[\w.-]{1,100})\\?"(?:\r?\n\r?\n|\\r\\n\\r\\n)`,
  String.raw`(?:\(\)|${END_OF_LOOKUP})\s{0,40}${ARROW_COMMENT}${SPACE}`,
  // A block of YAML, and an address that is encoded inside another.
  String.raw`: [|>]-?\r?\n${SPACE}`,
  String.raw`%3D|%22%3A|\\u003d`,
  // A value of YAML that is alone on the next line.
  String.raw`: ?\r?\n[ \t]{1,40}(?=\S{1,4000}(?<!:)\r?(?:\n|$))`,
  // A header as a list of values, PHP's var_dump, and Python's triple quotes.
  String.raw`${QUOTE}?: ?\[\s{0,40}`,
  String.raw`"\]=>\s{1,40}string\(\d{1,4}\) |' => string (?=')`,
  ` ?= ?(?:""(?=")|''(?='))`,
  // A declaration with a type, and the assignments of Make and R.
  String.raw`(?: ?: ?| )${STRING_TYPE} = |\[\d{0,4}\] = (?=")| \?= | <- (?=${QUOTE})`,
  // `a = `, `"a": `, `['a'] = `, `a => ` and `get("a") == `.
  String.raw`${END_OF_LOOKUP}${SPACE}(?::=|=>|={1,3}|!=)${SPACE}`,
  String.raw`${QUOTE}?\]?${SPACE}:(?!:)${SPACE}`,
  // A pair: `('a', 'b')`.
  String.raw`${QUOTE}, ?(?=b?${QUOTE})`,
  // An element, a table or an arrow, and a flag or a plain sentence.
  '><!\\[CDATA\\[',
  String.raw`(?:(?<=<(?:property|entry|parameter) (?:name|key)="[\w.-]{1,100})")?>(?=[^<\n]{1,500}</)`,
  ' {1,40}(?:\\||->) ',
  '[ \\t](?:is |provided: )?'
]
const VALUE = String.raw`(?:(?<open>(?:Secret\w{0,9}\(|Some\()?[bru]?(?<quote>${QUOTE}))(?<quoted>(?:(?!\k<quote>)(?:\\.|[^\n\\])){1,4000})|(?<bare>[^\s"'\x60,;<\\]{1,4000}))`
const NAMED_VALUE = new RegExp(`${NAME}(?=(?<separator>${SEPARATORS.join('|')})${VALUE})`, 'gi')

/** Names whose value is a credential whatever it looks like. */
const SECRET_NAME =
  /(?:pass(?:w(?:or)?d|phrase|code)|pwd|[_.-]pw|secret|client_?assertion|(?:api|access|account|private|secret|signing|encryption|master|license|subscription)[ _-]?key|(?:access|auth|api|refresh|session|private|bearer|bot|github|gh|npm|hf|ci|job)[_-]?token|(?:db|smtp|ftp|sql|redis|admin|proxy|ssh|store|key|require)[_-]?pass)$/i
/** In the environment, these endings are enough. */
const SECRET_VARIABLE = /^[A-Z\d_]+_(?:TOKEN|CREDENTIALS?)$/
/** Names that parsers, compilers and caches use too. Their value is a credential if it looks generated. */
const DOUBTFUL_NAME =
  /(?:token|credentials?|(?:^|[_.-])(?:auth|pat|csrf|xsrf|creds|psk)|[_.]pass|session(?:[_-]?id)?|(?:app|client|consumer|auth|deploy|ssh|service|admin|write|functions|storage|shared|hmac|aes)[_-]?key(?:-data)?|private_?key_?id)$|(?:password|secret|token|api[_-]?key)(?:[_-]\w+|s|\d|value|string)$/i
const DOUBTFUL_VARIABLE = /^(?!.*(?:CACHE|PUBLIC|SORT|PRIMARY))[A-Z\d_]+_KEY$/
/** Names that mostly mean something else. Their value is a credential only if it looks like nothing but a key. */
const AMBIGUOUS_NAME = /(?:^-*(?:pass|pw)|(?<!(?:public|pub|cache)[_-]?)key|signature|jwt|bearer|(?<![a-z])sid)$/i
/** A name that only says something about a credential. */
const ABOUT_A_SECRET = /(?:file|path|dir|url|uri|name|type|count|length|ids|version|stdin|expiry|_at)$/i
/** What follows the name of a stored secret, and never its value. */
const NOT_FOUND = /^["']? (?:not found|does not exist|already exists)/
const TEST_NAME = /^[Tt]est_?[A-Za-z]/

/** How a value follows its name: after `=`, after `: ` or a flag, or merely next to it as in a sentence. */
type Form = 'assigned' | 'labelled' | 'spoken'

const HAS_ARROW_COMMENT = new RegExp(ARROW_COMMENT)

function formOf(name: string, separator: string): Form {
  // Such a comment may also hold a sentence.
  if (HAS_ARROW_COMMENT.test(separator)) return 'labelled'
  if (/^\s(?:is )?$/.test(separator)) return name.startsWith('-') ? 'labelled' : 'spoken'
  if (/=|>$|CDATA|%3[AD]|u003d|<-/i.test(separator)) return 'assigned'
  // A bare colon also joins the parts of a name, as in `image:tag`, and a list may hold a field's error messages.
  return /^:$|\[/.test(separator) || !separator.includes(':') ? 'spoken' : 'labelled'
}

interface NamedValue {
  name: string
  form: Form
  value: string
  quoted: boolean
  /** Whether the line goes on as a sentence after the value. */
  inSentence: boolean
}

function isCredential({ name, form, value, quoted, inSentence }: NamedValue): boolean {
  if (isOrdinary(value, quoted) || ABOUT_A_SECRET.test(name)) return false
  if (TEST_NAME.test(name) && !quoted && form !== 'assigned') return false
  // The shell's own PWD and OLDPWD are folders.
  if (/^(?:(?:OLD)?PWD|pwd)$/.test(name) && /^(?:\/|[A-Za-z]:)/.test(value)) return false
  if (SECRET_NAME.test(name) || SECRET_VARIABLE.test(name)) {
    if (form === 'spoken') return looksRandom(value)
    if (form === 'labelled' && !quoted && isConstant(value)) return false
    return value.length >= 4 && (quoted || form === 'assigned' || !inSentence || /[^A-Za-z]./.test(value))
  }
  // `PASS: ` and `PASS ` come before the name of a test.
  if (name === 'PASS' && form !== 'assigned') return false
  if (/^pass$/i.test(name) && form !== 'assigned' && TEST_NAME.test(value)) return false
  if (AMBIGUOUS_NAME.test(name) && looksLikeKey(value)) return true
  if (!DOUBTFUL_NAME.test(name) && !DOUBTFUL_VARIABLE.test(name)) return false
  const isToken = /token$/i.test(name)
  if (form === 'spoken' || !isToken) return (isToken || form !== 'spoken') && value.length >= 16 && looksRandom(value)
  // A parser's token is a short word or a constant.
  if (form === 'labelled' && !quoted) return value.length >= 12 && looksRandom(value)
  return looksRandom(value) || (value.length >= 16 && !isConstant(value) && !value.includes(' '))
}

/** An unquoted value ends before the next parameter of an address, and before the brackets that close around it. */
const bareValueOf = (text: string): string =>
  text.replace(/&[\w-]{1,40}=.*|\]\]>$/, '').replace(/(?<![)\]}>])[)\]}>]+$/, '')

export function maskNamedValues(text: string): string {
  let masked = ''
  let copiedTo = 0
  for (const match of text.matchAll(NAMED_VALUE)) {
    if (match.index < copiedTo) continue
    const { before, word, after, separator = '', open = '', quoted, bare = '' } = match.groups ?? {}
    const name = `${before}${word}${after}`
    const value = quoted ?? bareValueOf(bare)
    const start = match.index + match[0].length + separator.length + open.length
    const end = start + value.length
    if (NOT_FOUND.test(text.slice(end, end + 20)) && /^secret$/i.test(name)) continue
    const inSentence = /^ [a-z]/i.test(text.slice(end, end + 2)) && !name.startsWith('-')
    if (!isCredential({ name, form: formOf(name, separator), value, quoted: quoted !== undefined, inSentence }))
      continue
    masked += text.slice(copiedTo, start) + MASK
    copiedTo = end
  }
  return masked + text.slice(copiedTo)
}
