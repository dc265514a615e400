import { anyOf } from '../../../text/any-of.ts'
import type { LinesPattern } from '../../console/shortcut.ts'

export const MARKER = /\[(?: RUN {6}| {7}OK | {2}FAILED {2}| {2}SKIPPED | {2}PASSED {2}|={10}|-{10})\] /g
export const MARKER_CHARS = '[ RUN      ] '.length
export const ASSERTION = /(?::\d+|unknown file): Failure$|(?:\(\d+\)|^unknown file): error: /
export const SKIP = /(?::\d+|\(\d+\)): [Ss]kipped:?$/
export const CASE_NAME = /^[^\s.]+\.\S+$/
export const FRAMING =
  /^(?: *\d+ FAILED TEST| {2}YOU HAVE \d+ DISABLED|Running main\(\) from |Note: This is test shard)/
export const OUTSIDE_SUITES = 'NonTestSuiteFailure'

/** The clients of rocBLAS and hipBLASLt hide the RUN lines, and name a case only when a signal or their alarm stops it. */
export const SIGNALLED = 'SIGNAL raised in: '
export const ALARM = 'Aborting tests due to an alarm timeout'

/** A logger's level, process number or time may stand before a marker. */
const PREFIX = String.raw`(?:(?:[A-Z]{3,8}:|\[?\d[\d:.,TZ-]*\]?) )?`

export const OPENS = anyOf({ before: /^/ }, [
  [/Running main\(\) from /, 'Running main() from gtest_main.cc'],
  [/Note: (?:Google Test filter|Randomizing tests|This is test shard)/, 'Note: Google Test filter = Kiln.*'],
  [/Repeating all tests \(/, 'Repeating all tests (iteration 2) . . .'],
  [new RegExp(SIGNALLED), 'SIGNAL raised in: Kiln.Heats'],
  anyOf({ before: new RegExp(String.raw`${PREFIX}\[`) }, [
    [/={10}\] (?:Running )?\d+ tests? from/, '[==========] Running 4 tests from 1 test suite.'],
    [/ RUN {6}\] /, 'INFO: [ RUN      ] Kiln.Heats'],
    [/ {2}FAILED {2}\] [^\s.]+\.\S.* ms\)$/, '[  FAILED  ] Kiln.Heats (3 ms)']
  ])
])

const passes = (start: string, printed: string): string =>
  String.raw`(?:${start}\[ RUN      \] ([\w./]+)\n${printed}${start}\[       OK \] \1 \(\d+ ms\)\n){1,200}`

/** Cases that pass and print nothing. */
export const silentPasses: LinesPattern = start => passes(start, '')

/** In a ctest entry all that a case prints is GoogleTest's, so any lines may stand between that hold no marker. */
export const passesInEntry: LinesPattern = start =>
  passes(start, String.raw`(?:${start}(?!SIGNAL|Aborting)[^\n[]*(?:\[[^ =\n[-][^\n[]*)*\n)*`)

/** `Suite.Case`, without what GoogleTest prints after it. */
export function nameIn(label: string): string {
  const space = label.indexOf(' ')
  return space < 0 ? label : label.slice(0, label[space - 1] === ',' ? space - 1 : space)
}

/** The time in a `(12 ms)` that closes at `end`. It is read digit by digit, since a large log has millions. */
export function durationIn(text: string, end = text.length): number | undefined {
  let ms = 0
  let at = end - 5
  for (let scale = 1, digit; (digit = text.charCodeAt(at) - 48) >= 0 && digit <= 9; scale *= 10, at--)
    ms += digit * scale
  return text[at] === '(' && at < end - 5 && text.endsWith(' ms)', end) ? ms : undefined
}
