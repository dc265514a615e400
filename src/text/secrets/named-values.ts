import { occurrencesOf, type Span } from './spans.ts'
import {
  isAboutAPass,
  isConstant,
  isMessage,
  isOrdinary,
  isResult,
  looksGenerated,
  looksLikeKey,
  looksRandom,
  QUOTE
} from './values.ts'

/** Finds values by the name that they are given, in assignments, flags, headers, JSON, YAML and XML. */

/** A name is looked at only if it has one of these in it. */
export const CREDENTIAL_WORDS =
  'pass|pw|secret|token|key|auth|cred|session|csrf|xsrf|_pat|signature|jwt|bearer|sid\\b|psk|client_?assertion'

/** A name that has a word for a credential in it, from that word on. `before` is the rest of the name. */
const NAME = String.raw`(?<word>${CREDENTIAL_WORDS})(?<=(?<before>[\w.-]{0,60}(?: (?=key))?)\k<word>)(?<after>[\w-]{0,30})`
const SPACE = String.raw`[ \t]{0,40}`
/** The end of a look-up by name: `['a']`, `("a")` or `("a", nil)`. */
const END_OF_LOOKUP = String.raw`(?:${QUOTE}(?:, ?\w{1,9})?\)|${QUOTE}?\]?)`
/** A comment that shows what an expression gave, as in `a # => "b"`. */
const ARROW_COMMENT = String.raw`(?:#|//|--|;) ?(?:=>|->|→)`
const STRING_TYPE = "(?:&(?:'static )?)?(?:str|string)\\??"
/** A remark on the name, such as its type: `a (string): b`. */
const REMARK = String.raw`(?: ?\([\w ,?]{1,30}\)| \[\w{1,20}\]| ?<\w{1,20}>)`
/** The dots or dashes that lead from a name to its value in a table. */
const LEADER = String.raw` ?(?:\.{3,120}| -{3,120}|(?: \.){3,60}) {0,40}[:=]? {0,40}`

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
  `${REMARK}${SPACE}[:=]${SPACE}`,
  LEADER,
  // An object that wraps the value: `Token(value=b)`, `Token { value: "b" }` or `Token("b")`.
  String.raw` ?[({[] ?${QUOTE}?_?(?:value|val|raw|text|data|inner)${QUOTE}? ?[:=] ?|\((?=b?${QUOTE})`,
  // A pair: `('a', 'b')`.
  String.raw`${QUOTE}, ?(?=b?${QUOTE})`,
  // An element, a table or an arrow, and a flag or a plain sentence.
  '><!\\[CDATA\\[',
  String.raw`(?:(?<=<(?:property|entry|parameter) (?:name|key)="[\w.-]{1,100})")?>(?=[^<\n]{1,500}</)`,
  ' {1,40}(?:\\||->) ',
  '[ \\t]{1,40}(?:is |provided: )?'
]
/** Without quotes, a value runs up to a space, a closing quote, an escaped line break or a closing tag. */
const BARE = String.raw`[^\s"'\x60,;\\](?:[^\s"'\x60<\\]|<(?!/)|\\(?![nrt"'\\])|["'\x60](?=[A-Za-z\d]))`
/**
 * Only this much of an unquoted value is judged. Otherwise a long line with many names would be read once for each
 * name.
 */
const JUDGED_CHARS = 300
const WHOLE_BARE = new RegExp(`${BARE}{0,4000}`, 'y')
const VALUE = String.raw`(?:(?<open>(?:Secret\w{0,9}\(|Some\()?[bru]?(?<quote>${QUOTE}))(?<quoted>(?:(?!\k<quote>)(?:\\.|[^\n\\])){1,4000})|(?<bare>${BARE}{0,${JUDGED_CHARS}}))`
const NAMED_VALUE = new RegExp(`${NAME}(?=(?<separator>${SEPARATORS.join('|')})${VALUE})`, 'gi')

/** Names whose value is a credential whatever it looks like. */
const SECRET_NAMES = [
  String.raw`pass(?:w(?:or)?d|phrase|code)(?:[_-]?(?:confirm(?:ation)?|repeat|again|\d))?`,
  'pwd|[_.-]pw|secret|client_?assertion',
  '(?:api|access|account|private|secret|signing|encryption|master|license|subscription)[ _-]?key',
  '(?:access|auth|api|refresh|session|private|bearer|bot|github|gh|npm|hf|ci|job)[_-]?token',
  '(?:db|smtp|ftp|sql|redis|admin|proxy|ssh|store|key|require)[_-]?pass'
]
const SECRET_NAME = new RegExp(`(?:${SECRET_NAMES.join('|')})$`, 'i')
/** In the environment, these endings are enough. */
const SECRET_VARIABLE = /^[A-Z\d_]+_(?:TOKEN|CREDENTIALS?)$/
/** Names that parsers, compilers and caches use too. Their value is a credential if it looks generated. */
const DOUBTFUL_NAMES = [
  'token|credentials?|(?:^|[_.-])(?:auth|pat|csrf|xsrf|creds|psk)|[_.]pass|session(?:[_-]?id)?',
  '(?:app|client|consumer|auth|deploy|ssh|service|admin|write|functions|storage|shared|hmac|aes)[_-]?key(?:-data)?',
  'private_?key_?id',
  String.raw`(?:password|secret|token|api[_-]?key)(?:[_-]\w+|s|\d|value|string)`
]
const DOUBTFUL_NAME = new RegExp(`(?:${DOUBTFUL_NAMES.join('|')})$`, 'i')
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
const IS_LEADER = new RegExp(`^${LEADER}$`)

function formOf(name: string, separator: string): Form {
  // A value after an arrow comment or a row of dots may be a sentence, so it counts as labelled and not as assigned.
  if (HAS_ARROW_COMMENT.test(separator) || IS_LEADER.test(separator)) return 'labelled'
  if (/^\s+(?:is )?$/.test(separator)) return name.startsWith('-') ? 'labelled' : 'spoken'
  if (/=|>$|CDATA|%3[AD]|u003d|<-/i.test(separator)) return 'assigned'
  // A bare colon also joins the parts of a name, as in `image:tag`, and a list may hold a field's error messages.
  return /^:$|\[\s*$/.test(separator) || !separator.includes(':') ? 'spoken' : 'labelled'
}

interface NamedValue {
  name: string
  form: Form
  value: string
  quoted: boolean
  /** The start of what follows the value on its line. */
  following: string
}

function isCredential({ name, form, value, quoted, following }: NamedValue): boolean {
  if (isOrdinary(value, quoted, following) || ABOUT_A_SECRET.test(name)) return false
  if (isMessage(value) && !/phrase$/i.test(name)) return false
  if (TEST_NAME.test(name) && !quoted && form !== 'assigned') return false
  // The shell's own PWD and OLDPWD are folders.
  if (/^(?:(?:OLD)?PWD|pwd)$/.test(name) && /^(?:\/|[A-Za-z]:)/.test(value)) return false
  if (SECRET_NAME.test(name) || SECRET_VARIABLE.test(name)) {
    if (form === 'spoken') return looksRandom(value)
    if (form === 'labelled' && !quoted && isConstant(value)) return false
    const inSentence = /^ [a-z]/i.test(following) && !name.startsWith('-')
    return value.length >= 4 && (quoted || form === 'assigned' || !inSentence || /[^A-Za-z]./.test(value))
  }
  // `PASS: ` and `PASS ` come before the name of a test.
  if (name === 'PASS' && form !== 'assigned') return false
  if (/^pass$/i.test(name) && form !== 'assigned' && TEST_NAME.test(value)) return false
  if (AMBIGUOUS_NAME.test(name) && looksLikeKey(value)) return true
  if (/^[A-Z\d_]+_PASS$/.test(name) && form !== 'spoken') return value.length >= 6 && !isAboutAPass(value)
  const isDoubtful = DOUBTFUL_NAME.test(name) || DOUBTFUL_VARIABLE.test(name)
  if ((isDoubtful || /pass$/i.test(name)) && looksGenerated(value)) return true
  // Under such a name, commas and brackets more likely make a list than a credential.
  const isWhole = quoted || /^(?:-|token$)/i.test(name)
  return isDoubtful && isDoubtfulCredential(name, form, isWhole ? value : value.replace(/[,;<].*/, ''), quoted)
}

function isDoubtfulCredential(name: string, form: Form, value: string, quoted: boolean): boolean {
  const isToken = /token$/i.test(name)
  if (form === 'spoken' || !isToken) return (isToken || form !== 'spoken') && value.length >= 16 && looksRandom(value)
  // A parser's token is a short word or a constant.
  if (form === 'labelled' && !quoted) return value.length >= 12 && looksRandom(value)
  return looksRandom(value) || (value.length >= 16 && !isConstant(value) && !value.includes(' '))
}

/** The next field of an address, a list or a connection string. */
const NEXT_FIELD = /[&,][A-Za-z_][\w.-]{0,40}=|;[A-Za-z_][\w .-]{0,40}=|&quot;|\]\]>/
const OPENERS = /[([{<]/g
const CLOSERS = /[)\]}>]/g

/** An unquoted value ends before the next field, and before the punctuation of whatever is around it. */
function bareValueOf(bare: string, following: string): string {
  const nextField = (bare + following).search(NEXT_FIELD)
  const value = nextField < 0 ? bare : bare.slice(0, nextField)
  let unopened = (value.match(CLOSERS)?.length ?? 0) - (value.match(OPENERS)?.length ?? 0)
  let end = value.length
  while (/[,;]/.test(value.charAt(end - 1)) || (/[)\]}>]/.test(value.charAt(end - 1)) && unopened-- > 0)) end--
  return value.slice(0, end)
}

const restOfLine = (text: string, start: number): string => text.slice(start, start + 200).split('\n', 1)[0] ?? ''

function wholeBareValueAt(text: string, start: number): string {
  WHOLE_BARE.lastIndex = start
  const bare = WHOLE_BARE.exec(text)?.[0] ?? ''
  return bareValueOf(bare, restOfLine(text, start + bare.length))
}

export function findNamedValues(text: string): Span[] {
  const spans: Span[] = []
  for (const match of text.matchAll(NAMED_VALUE)) {
    if (match.index < (spans.at(-1)?.[1] ?? 0)) continue
    const { before, word, after, separator = '', open = '', quoted, bare = '' } = match.groups ?? {}
    const name = `${before}${word}${after}`
    const start = match.index + match[0].length + separator.length + open.length
    const value = quoted ?? bareValueOf(bare, restOfLine(text, start + bare.length))
    const following = restOfLine(text, start + value.length)
    if (NOT_FOUND.test(following) && /^secret$/i.test(name)) continue
    if (IS_LEADER.test(separator) && isResult(value)) continue
    if (isCredential({ name, form: formOf(name, separator), value, quoted: quoted !== undefined, following }))
      spans.push([start, start + (quoted ?? wholeBareValueAt(text, start)).length])
  }
  return spans
}

/** An assertion explains a value by where it came from: `where 'b' = settings.a`, or `and 'b' = getenv('a')`. */
const EXPLANATION =
  /\+ {1,40}(?:where|and) {1,3}b?(["'])(?<value>[^\n]{4,400}?)\1 = [^\n]{0,300}?(?<name>\w{1,80})(?:\(\)|["'][)\]])?\r?$/gm
const MOST_EXPLAINED_VALUES = 50

/**
 * Finds the values that an assertion explains. The assertion's own line repeats them without their name, so they must
 * be masked there too.
 */
export function findExplainedValues(text: string): Span[] {
  if (!text.includes(' = ')) return []
  const values = new Set<string>()
  for (const { groups: { name = '', value = '' } = {} } of text.matchAll(EXPLANATION))
    if (isCredential({ name, form: 'assigned', value, quoted: true, following: '' })) values.add(value)
  return [...values].slice(0, MOST_EXPLAINED_VALUES).flatMap(value => occurrencesOf(value, text))
}
