/** What often differs between failures with one cause. */
const NOISE: readonly [RegExp, string][] = [
  [/\d{4}-\d\d-\d\d[t ]\d\d:\d\d:\d\d[\d.,]*z?|\b\d\d:\d\d:\d\d[\d.,]*|(?<=\bdatetime\()\d{4}(?:, \d+){6}/g, '<time>'],
  [/\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/g, '<id>'],
  // Eight hex digits are more often a status code or a bit pattern, and digits after a point are a fraction.
  [
    /(?<=\b(?:at|address|addr|ptr|pointer|handle)[ :=]{1,3})0x[\da-f]+|\b0x(?![\da-f]{8}\b)[\da-f]{5,}\b|(?<![\w.])(?=[a-f]{0,20}\d)[\da-f]{12,}\b(?!\.\d)/g,
    '<address>'
  ],
  // The JVM prints an object as its class and its hash code.
  [/(?<=[\w;]@)[\da-f]{6,8}\b(?![.-]\w)/g, '<address>'],
  // A temporary file's name is kept unless it looks random.
  [
    /(?<![\w.-])(?:[a-z]:)?(?:[\\/][\w.~-]{1,60}){0,6}[\\/](?:_?te?mp|var[\\/]folders)(?=[\\/])[^\s'":]*?([\\/](?!tmp)[a-z_]{1,40}\.[a-z]{1,5})?(?![^\s'":])/g,
    '<temporary>$1'
  ],
  [/\b(localhost|127\.0\.0\.1|0\.0\.0\.0):\d{4,5}\b/g, '$1:<port>'],
  // The start of a path depends on the machine, and its line on the commit.
  [/(?<![\w.>-])(?:[a-z]:)?(?:[\\/]{1,2}[\w.+@~-]{1,100}){1,40}(?=[\\/]{1,2}[\w.+@~-]{1,100}[\\/]{1,2}[\w.+-])/g, ''],
  [/(\.[a-z]{1,4})(?::\d+){1,2}|(\.[a-z]{1,4})\(\d+(?:,\d+)?\)/g, '$1$2'],
  [
    /\b(node|gpu|device|pid|tid|thread|process|port|index|idx|element|line|seed|worker|gw|rank)([ :=#'-]{0,3})\d+|==\d+==|(?<=[\w\]])\[\d+\]/g,
    '$1$2#'
  ]
]

/**
 * The text in lower case, with its times, identifiers, addresses and machine-specific paths masked. It groups failures,
 * and masks too much to show that two are the same.
 */
export const maskNoise = (text: string): string =>
  NOISE.reduce((rest, [pattern, mask]) => rest.replace(pattern, mask), text.toLowerCase())

const SOURCE_FILE = String.raw`\.(?:[ch](?:c|h|pp|xx)?|cuh?|hip|in[cl]|ipp|mm?|py[ix]?|[cm]?[jt]sx?|vue|svelte|java|kts?|scala|groovy|go|rs|rb|php|[cf]s|swift|dart|exs?|lua|p[lm]|t|(?:ba)?sh|bats|f(?:90)?|mlir|ll|td|cmake|feature|rst|md)`
const PATH_PART = String.raw`[\\/]{1,2}[\w.+@~-]{1,100}`
/** How the path of a checkout, a build or an installed tool starts, or goes on. Any other path may be a value under test. */
const ON_A_MACHINE = [
  String.raw`[A-Za-z]:[\\/]`,
  String.raw`/(?:home|Users|root|__[wt]|github|opt|srv|var|mnt|usr|builds?|workspaces?|nix)/`,
  String.raw`(?:${PATH_PART}){0,8}[\\/]_?work[\\/]`,
  String.raw`(?:${PATH_PART}){1,40}${SOURCE_FILE}\b`
].join('|')
const TIME_OF_DAY = String.raw`(?:\d{4}[-/]\d\d[-/]\d\d[T ]|[IWEF]\d{4,8} )?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?`
/** What a logger prints before the time: a place in the source, a level, a bracket, or the name of the field. */
const BEFORE_LOG_TIME = String.raw`^(?:\S{1,200}:\d+: )?(?:\[?[A-Z]{4,7}\]?:? +)?(?:\[|\{?"?(?:time|ts)"?[=:]"?)?`

/** What cannot be the value under test. Everything else is noise only if the base shows that it is. */
const RUN_DETAILS: readonly [RegExp, string][] = [
  // The time of a log line. A time with no text after it is a value.
  [new RegExp(String.raw`(${BEFORE_LOG_TIME})${TIME_OF_DAY}(?=[\]",:]* .*[A-Za-z]{2}|",")(?! [!=]= )`), '$1<time>'],
  // These versions of a UUID hold the time at which they were made.
  [/\b[\da-f]{8}-[\da-f]{4}-[167][\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}\b/gi, '<id>'],
  // An address is called one, or has a pointer's 9 to 12 digits. A checksum has 8 or 16.
  [
    /(?<=\b(?:at|address|addr|ptr|pointer|handle|pc|[bs]p)[ :=]{1,3}| \+)0x[\da-f]+|\b0x0*[1-9a-f][\da-f]{8,11}\b/gi,
    '<address>'
  ],
  // What is left of an address in a shortened object, the JVM's hash code of an object, and a mock's id.
  [
    /(?<=\.\.\.(?:[a-z]{0,2} )?)[\dxa-f]+(?=>)|(?<=[\w;]@)[\da-f]{5,8}\b(?![.-]\w)|(?<= id=')\d{8,}(?='>)/g,
    '<address>'
  ],
  [/\b(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):\d{4,5}\b/g, '$1:<port>'],
  // Where and by whom the work was done.
  [
    /\b(node|gpu|device|pid|tid|thread|goroutine|process|port|seed|worker|gw|rank)([ :=#'-]{0,3})\d+\b|==\d+==/gi,
    '$1$2#'
  ],
  [/\bfile:\/\/(?=\/)/g, 'file:'],
  // A temporary file's name is kept unless it looks random.
  [
    /(?<![\w.-])(?:[a-z]:)?(?:[\\/]{1,2}[\w.~-]{1,60}){0,6}[\\/]{1,2}(?:_?te?mp|var[\\/]folders)(?=[\\/])[^\s'":]*?([\\/](?!tmp)[a-z_]{1,40}\.[a-z]{1,5})?(?![^\s'":])/gi,
    '<temporary>$1'
  ],
  [/\btmp[a-z\d_]{8}\b/g, '<temporary>'],
  [
    new RegExp(
      String.raw`(?<![\w.>/-])(?=${ON_A_MACHINE})(?:[A-Za-z]:)?(?:${PATH_PART}){1,40}(?=${PATH_PART}[\\/]{1,2}[\w.+-])`,
      'g'
    ),
    ''
  ],
  // Lines move. Whether the failing one only moved is asked apart from the text.
  [
    new RegExp(
      String.raw`(${SOURCE_FILE})(?:(?::\d+){1,2}|:?[([]\d+(?:,\d+)?[)\]]|\\*["']?(?:[,:]| on)? ?\(?line \d+)`,
      'g'
    ),
    '$1'
  ],
  [/(\.[a-z]\w{0,7}):\d+:\d+\b/gi, '$1']
]

const DURATION = /(?<![\w.'"-])(?:\d+[hm] ?){0,2}\d+(?:\.\d+)? ?(?:[mnuµ]?s|secs?|(?:milli)?seconds)\b(?!['"])/g
/** On a line that compares, a duration may be the value under test. */
const COMPARES =
  / (?:[<>]=?|[!=]=) |^[-+] |assert|expect|exceed|budget|too slow|receiv|actual|which is|\b(?:got|want|left|right|but)\b/i

/** A line without its addresses, temporary and checkout paths, line numbers, durations and log time. */
export function maskRunDetails(line: string): string {
  const rest = RUN_DETAILS.reduce((text, [pattern, mask]) => text.replace(pattern, mask), line)
  return COMPARES.test(rest) ? rest : rest.replace(DURATION, '<time>')
}
