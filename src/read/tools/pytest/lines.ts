import type { LinesPattern } from '../../console/shortcut.ts'

const OUTCOMES = 'PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS|RERUN|RETRY'
export const NODE = /^[^\s:]+\.\w{1,8}::[^\s[]+(?:\[.*?\](?= |$))?/
export const STATUS = new RegExp(
  `(?:^| |\\(')(${OUTCOMES})(?:', \\{[^}]*\\}\\))?(?: \\[([\\d.]+)s\\])?(?: \\(.*\\))? *(?:\\[[ \\d%/]+\\])?$`
)
export const GLUED_STATUS = new RegExp(`(${OUTCOMES}) +\\[[ \\d%/]+\\]$`)
/** A plug-in's own word for a result. The progress after it shows that no test printed it. */
export const OTHER_STATUS = /^ ([A-Z][A-Z_ ]{1,40}[A-Z]) +\[[ \d%/]+\]$/
/** A subtest's result, with its message and parameters before or after the word. */
export const SUBTEST_STATUS = /^ ?(?:[[(].{0,400}[\])] )?SUB(PASS|SKIP|XFAIL|FAIL)(?:P?ED)?(?![A-Z])/
export const WORKER_RESULT = /^\[(gw\d+)\] (?:\[[ \d%/]+\] )?(.*\S)/
export const PERCENT = /\[ *\d+(?:%| ?\/ ?\d+ *)\]/
/** The progress after the last test. */
export const AT_END = /\[(?:100%| *(\d+) ?\/ ?\1 *)\]/
export const SUMMARY_LINE = /^(FAILED|ERROR) (?:\[[\d.]+s\] )?([^\s:]+(?:::.*|\.py(?: - .*)?))$/
export const OTHER_SUMMARY_LINE = new RegExp(String.raw`^(?:${OUTCOMES}|SUB[A-Z]+)\b|^[-!]{3}`)
const COUNT = String.raw`\d+ [a-z][a-z _-]{2,30}`
const LISTED = String.raw`(?:no|\d+\/\d+) tests collected(?: \(\d+ deselected\))?(?:, ${COUNT})?`
export const CLOSING = new RegExp(
  String.raw`^(?:=+ )?((?:${COUNT}, ){0,12}${COUNT}|no tests ran|${LISTED}) in [\d.]+ ?s`
)
/** pytest-pretty and pytest-sugar close with this line, and then one line for each count. */
export const COUNT_LIST = /^Results \([\d.]+s[^:]*(?::\d\d){0,2}\)+:$/
export const LISTED_COUNT = new RegExp(`^ +${COUNT}$`)
export const CAPTURED = /^-+ (?:Captured |generated xml|coverage: )/
/** pytest's own last words when it stops before all tests have run. */
export const STOPPED = /^!{1,200} (?:(stopping after|(?:xdist\S+)?Interrupted: )|.*(?:Exit|KeyboardInterrupt))/
/** Failures that are no test's, and so must be left to the search for other failures. */
export const OTHER_FAILURE = /^(?:INTERNALERROR>|ERROR: Coverage failure|FAIL Required test coverage)/
export const PROGRESS = /^(?:\S{1,400} )?[.FEsxXRuy,-]*(?: +\[[ \d%/]+\])$|^\S{1,400}\.py [.FEsxXRuy,-]+$/
export const SUBTEST_FAILURE = /^(?:[[(].{0,400}[\])] )?SUBFAIL(?:ED)?(?:[[(].{0,2000}?[\])])? (\S+\.py::.*)/
const PLAIN_NODE = String.raw`[\w/.-]+\.py::[\w:]+(?:\[[\w.,=+-]*\])?`
/** PyTorch's set-up adds the test's time. */
export const passLines: LinesPattern = start =>
  String.raw`(?:${start}${PLAIN_NODE} PASSED(?: \[\d+\.\d+s\])? +\[ [ \d]\d%\]\n){1,200}`
/** Passes under xdist. A line that only announces a test may stand between them, and is skipped. */
export const workerPasses: LinesPattern = start =>
  String.raw`(?:${start}\[gw\d+\] \[ [ \d]\d%\] PASSED ${PLAIN_NODE} ?\n(?:${start}${PLAIN_NODE} ?\n)?){1,200}`
export const SESSION_START = /^(?:\S+\.py\S* [.FEsxX]*)?=+ test session starts =+$/
export const BANNER = /^=+ (.+?) =+$/

/** `plugin` is a part that pytest itself does not print, in which another check may report its failure. */
export type Part = 'progress' | 'tracebacks' | 'reruns' | 'summary' | 'information' | 'plugin'

export function partUnder(banner: string): Part {
  if (banner === 'FAILURES' || banner === 'ERRORS') return 'tracebacks'
  if (banner === 'RERUNS') return 'reruns'
  if (banner === 'short test summary info') return 'summary'
  return /^(?:X?PASSES|XFAILURES|warnings summary|slowest |rerun test|.*coverage)/.test(banner)
    ? 'information'
    : 'plugin'
}

/** pytest starts no session after this line. It prints the traceback and exits. */
export const BROKEN_CONFTEST = 'ImportError while loading conftest '

const OPENING_LINES = [
  BROKEN_CONFTEST,
  '=+ (?:test session starts|FAILURES|ERRORS|short test summary info) =',
  String.raw`[.FEsxXRuy][.FEsxXRuy,-]* +\[ *\d+%\]$`,
  '[.FEsxXR]*Fatal Python error: ',
  String.raw`[.FEsxXR]*\[gw\d+\] node down: `,
  '\\+{5,200} Timeout \\+{5}',
  '!{1,200} (?:_pytest|Interrupted|KeyboardInt|stopping after|xdist|Exit)',
  String.raw`[\w./\\-]+\.py::\S.* (?:${OUTCOMES}|SUBFAIL(?:ED)?)\b`,
  String.raw`(?:=+ )?\d+ (?:passed|failed)[\w ,]{0,200} in [\d.]+s`
]
export const OPENS = new RegExp(OPENING_LINES.map(line => `^${line}`).join('|'))
