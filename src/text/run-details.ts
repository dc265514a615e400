/**
 * Masks details that cannot be what a test checks. Any other difference is ignored only if it also varies between base
 * runs.
 */

import { anyOf } from './any-of.ts'

type Masks = readonly [pattern: RegExp, mask: string][]

const SOURCE_FILE = anyOf({ before: /\./ }, [
  [/[ch](?:c|h|pp|xx)?|cuh?|hip|in[cl]|ipp|mm?/, 'kiln.cpp'],
  [/py[ix]?/, 'cart.py'],
  [/[cm]?[jt]sx?|vue|svelte/, 'cart.tsx'],
  [/java|kts?|scala|groovy/, 'Sorter.java'],
  [/go|rs|rb|php|[cf]s|swift|dart|exs?|lua|p[lm]|t|(?:ba)?sh|f(?:90)?/, 'kiln.go'],
  [/mlir|ll|td|cmake/, 'deps.cmake'],
  [/feature|rst|md/, 'README.md']
]).source
const PATH_PART = String.raw`[\\/]{1,2}[\w.+@~-]{1,100}`
/** How the path of a checkout, a build or an installed tool starts, or goes on. Any other path may be a value under test. */
const ON_A_MACHINE = [
  String.raw`[A-Za-z]:[\\/]`,
  String.raw`/(?:home|Users|root|__[wt]|github|opt|srv|var|mnt|usr|builds?|workspaces?|nix)/`,
  String.raw`(?:${PATH_PART}){0,8}[\\/]_?work[\\/]`,
  String.raw`(?:${PATH_PART}){1,40}${SOURCE_FILE}\b`
].join('|')
/** A path starts a word, or follows a compiler's flag or an escaped line break. */
const PATH_START = String.raw`(?=[\\/]|[A-Za-z]:)(?:(?<![\w.>/-])|(?<=\B-[ILF]|\\n))`
const TIME_OF_DAY = String.raw`(?:\d{4}[-/]\d\d[-/]\d\d[T ]|[IWEF]\d{4,8} )?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?`
/** What a logger prints before the time: a place in the source, a level, a bracket, or the name of the field. */
const BEFORE_LOG_TIME = String.raw`^(?:\S{1,200}:\d+: )?(?:\[?[A-Z]{4,7}\]?:? +)?(?:\[|\{?"?(?:time|ts)"?[=:]"?)?`
const TEMPORARY_FOLDER = String.raw`(?:[a-z]:)?(?:[\\/]{1,2}[\w.~-]{1,60}){0,6}[\\/]{1,2}(?:_?te?mp|var[\\/]folders(?:/[\w+-]{1,60}/[\w+-]{1,60}/T(?=/))?)`
/** Names that a person chose: words, and in a file's name at most one digit after them. */
const PLAIN_FOLDER = String.raw`[\\/]{1,2}(?!tmp)[a-z]{1,20}`
const PLAIN_FILE = String.raw`[\\/]{1,2}(?!tmp)[a-z_]{1,40}(?:-?\d)?(?:\.[a-z]{1,5}){1,2}`
const LOOPBACK = String.raw`localhost:|127\.0\.0\.1:|0\.0\.0\.0:|\[::1?\]:`
/** A pointer has 9 to 12 digits. A checksum has 8 or 16. */
const POINTER_DIGITS = String.raw`0*[1-9a-f][\da-f]{8,11}\b`

const PATHS_AND_ADDRESSES: Masks = [
  // An address is called one, or has a pointer's digits.
  [
    new RegExp(
      String.raw`0x(?:(?<=(?:\b(?:at|address|addr|ptr|pointer|handle|pc|[bs]p)[ :=]{1,3}| \+)0x)[\da-f]+|(?<=\b0x)${POINTER_DIGITS})`,
      'gi'
    ),
    '<address>'
  ],
  // The first folder of a temporary path is made for the run. The plain names at its end are the program's own.
  [
    new RegExp(
      String.raw`${PATH_START}${TEMPORARY_FOLDER}(?:(${PLAIN_FILE})|[\\/]{1,2}[^\s'":\\/]*(?![^\s'":\\/])[^\s'":]*?((?:${PLAIN_FOLDER}){0,8}(?:${PLAIN_FILE})?))(?![^\s'":])`,
      'gi'
    ),
    '<temporary>$1$2'
  ],
  [
    new RegExp(
      String.raw`${PATH_START}(?=${ON_A_MACHINE})(?:[A-Za-z]:)?(?:${PATH_PART}){1,40}(?=${PATH_PART}[\\/]{1,2}[\w.+-])`,
      'g'
    ),
    ''
  ]
]

const IN_ANY_LINE: Masks = [
  // The time of a log line. A time with no text after it is a value.
  [new RegExp(String.raw`(${BEFORE_LOG_TIME})${TIME_OF_DAY}(?=[\]",:]* .*[A-Za-z]{2}|",")(?! [!=]= )`), '$1<time>'],
  [/\bfile:\/\/(?=\/)/g, 'file:'],
  ...PATHS_AND_ADDRESSES,
  [/\btmp[a-z\d_]{8}\b/g, '<temporary>'],
  // What is left of an address in a shortened object, the JVM's hash code of an object, and a mock's id.
  [
    /(?<=\.\.\.(?:[a-z]{0,2} )?)[\dxa-f]+(?=>)|(?<=@)(?<=[A-Z][\w$]{0,200};?@|\$[\w/]{1,40}@)[\da-f]{5,8}\b(?![.-]\w)|(?<= id=')\d{8,}(?='>)/g,
    '<address>'
  ],
  // The numbers that a system hands out: those of processes and threads, and its free ports.
  [/\b(pid|tid|goroutine|gw|(?:thread|process)(?=\W*\d{3}))([ :=#'-]{0,3})\d+\b|==\d+==/gi, '$1$2#'],
  [new RegExp(String.raw`\b(${LOOPBACK}|port[ :=]{1,2})[3-6]\d{4}\b`, 'gi'), '$1#']
]

/** Line numbers are masked because a change may move code. Whether the failing line only moved is checked elsewhere. */
const LINE_NUMBERS: Masks = [
  [
    new RegExp(
      String.raw`(${SOURCE_FILE})(?:(?::\d+){1,2}|:?[([]\d+(?:,\d+)?[)\]]|\\*["']?(?:[,:]| on)? ?\(?line \d+)`,
      'g'
    ),
    '$1'
  ],
  [/(\.[a-z]\w{0,7}):\d+:\d+\b/gi, '$1']
]

/** Where, when and for how long the work was done. In a comparison, any of these may be the value under test. */
const OUTSIDE_COMPARISONS: Masks = [
  [/(?<![\w.'"-])(?:\d+[hm] ?){0,2}\d+(?:\.\d+)? ?(?:[mnuµ]?s|secs?|(?:milli)?seconds)\b(?!['"])/g, '<time>'],
  // A port below 10000 names a service, such as a database.
  [new RegExp(String.raw`\b(${LOOPBACK}|port[ :=#'-]{0,3})\d{5}\b`, 'gi'), '$1#'],
  [/\b(node|gpu|device|thread|process|seed|worker|rank)([ :=#'-]{0,3})\d+\b/gi, '$1$2#']
]

const COMPARES =
  / (?:[<>]=?|[!=]=) |^[-+](?![-+])|assert|expect|exceed|budget|too slow|receiv|actual|which is|mismatch|\b(?:got|want|left|right|but|should be|instead of)\b/i
/** A quoted value of one word, such as `'a.js:1:5'`. A longer one is more often a program's output. */
const QUOTED_WORD = /((?<!\w)(?:'[^\s']*:\d+'|"[^\s"]*:\d+"))/

const withMasks = (text: string, masks: Masks): string =>
  masks.reduce((rest, [pattern, mask]) => rest.replace(pattern, mask), text)

/** The masks that are quick enough for every long line of a log. */
export const maskPathsAndAddresses = (line: string): string => withMasks(line, PATHS_AND_ADDRESSES)

/** A line without its addresses, temporary and checkout paths, line numbers, durations and log time. */
export const maskRunDetails = (line: string): string => maskLine(line, false)

/** The same for a line that is known to hold a compared value, such as one under `Got:`. */
export const maskComparedValue = (line: string): string => maskLine(line, true)

function maskLine(line: string, isCompared: boolean): string {
  const rest = withMasks(line, IN_ANY_LINE)
  if (!isCompared && !COMPARES.test(rest)) return withMasks(withMasks(rest, LINE_NUMBERS), OUTSIDE_COMPARISONS)
  const parts = rest.split(QUOTED_WORD)
  return parts.map((part, at) => (at % 2 === 1 ? part : withMasks(part, LINE_NUMBERS))).join('')
}

const PORT = new RegExp(String.raw`\b(?:${LOOPBACK}|port[ :=#'-]{0,3})\d{5}\b`, 'gi')
/** Go's heap and Python's objects may have the same addresses in every run, until any code changes. */
const COMPARED_POINTER = new RegExp(String.raw`(?<!\bat )\b0x(?!c0)${POINTER_DIGITS}`, 'gi')

/** The masked numbers that a system picks anew for each run. One that comes again was picked by the program. */
export const chanceNumbersIn = (line: string): string[] => [
  ...(line.match(PORT) ?? []),
  ...((COMPARES.test(line) && line.match(COMPARED_POINTER)) || [])
]
