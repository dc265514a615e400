import type { LinesPattern } from '../../output/shortcut.ts'

const OUTCOMES = 'PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS|RERUN'
export const NODE = /^[^\s:]+\.\w{1,8}::[^\s[]+(?:\[.*?\](?= |$))?/
export const STATUS = new RegExp(
  `(?:^| |\\(')(${OUTCOMES})(?:', \\{[^}]*\\}\\))?(?: \\[([\\d.]+)s\\])?(?: \\(.*\\))? *(?:\\[[ \\d%/]+\\])?$`
)
export const GLUED_STATUS = new RegExp(`(${OUTCOMES}) +\\[[ \\d%/]+\\]$`)
export const WORKER_RESULT = new RegExp(`^\\[gw\\d+\\] (?:\\[[ \\d%/]+\\] )?(${OUTCOMES}) (.*\\S)`)
export const SUMMARY_LINE = /^(FAILED|ERROR) (?:\[[\d.]+s\] )?([^\s:]+(?:::.*|\.py(?: - .*)?))$/
export const CLOSING = /^(?:=+ )?((?:\d+ [a-z ]{4,20}, ){0,12}\d+ [a-z ]{4,20}|no tests ran) in [\d.]+ ?s/
export const CAPTURED = /^-+ (?:Captured |generated xml|coverage: )/
/** pytest's own last words when it stops before all tests have run. */
export const STOPPED = /^!{1,200} (?:(stopping after|(?:xdist\S+)?Interrupted: )|.*(?:Exit|KeyboardInterrupt))/
/** Failures that are no test's, and so must be left to the search for other failures. */
export const OTHER_FAILURE = /^(?:INTERNALERROR>|ERROR: Coverage failure|FAIL Required test coverage)/
export const PROGRESS = /^(?:\S{1,400} )?[.FEsxXR]*(?: +\[[ \d%/]+\])$|^\S{1,400}\.py [.FEsxXR]+$/
export const SUBTEST_FAILURE = /^(?:[[(].{0,400}[\])] )?SUBFAIL(?:ED)?(?:[[(].{0,400}?[\])])? (\S+\.py::.*)/
const PLAIN_NODE = String.raw`[\w/.-]+\.py::[\w:]+(?:\[[\w.,=+-]*\])?`
export const passLines: LinesPattern = start => String.raw`(?:${start}${PLAIN_NODE} PASSED +\[[ \d][ \d]\d%\]\n){1,200}`
/** With xdist, the line that announces a test says nothing, and may stand before any result. */
export const workerPasses: LinesPattern = start =>
  String.raw`(?:${start}\[gw\d+\] \[[ \d]{3}%\] PASSED ${PLAIN_NODE} ?\n(?:${start}${PLAIN_NODE} ?\n)?){1,200}`
export const BANNER = /^=+ (.+?) =+$/

/** `plugin` is a part that pytest itself does not print, in which another check may report its failure. */
export type Part = 'progress' | 'tracebacks' | 'summary' | 'information' | 'plugin'

export function partUnder(banner: string): Part {
  if (/^(?:FAILURES|ERRORS|RERUNS)$/.test(banner)) return 'tracebacks'
  if (banner === 'short test summary info') return 'summary'
  return /^(?:X?PASSES|XFAILURES|warnings summary|slowest |rerun test|.*coverage)/.test(banner)
    ? 'information'
    : 'plugin'
}

export const OPENS = new RegExp(
  `^=+ (?:test session starts|FAILURES|ERRORS|short test summary info) =|^[.FEsxXR]+ +\\[ *\\d+%\\]$|^[.FEsxXR]*Fatal Python error: |^!{1,200} (?:_pytest|Interrupted|KeyboardInt|stopping after|xdist|Exit)|^[\\w./\\\\-]+\\.py::\\S.* (?:${OUTCOMES})\\b|^(?:=+ )?\\d+ (?:passed|failed)[\\w ,]{0,100} in [\\d.]+s`
)
