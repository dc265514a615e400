import type { FailureSign, OtherOutput, PackageScript } from '../../model/logged-step.ts'
import { LIMITS } from '../../model/limits.ts'
import { anyOf } from '../../text/any-of.ts'
import { maskNoise } from '../../text/masking.ts'
import { clip } from '../../text/phrases.ts'
import { redact } from '../../text/redact.ts'
import type { Status, TestSession } from '../../model/tests.ts'
import { detach } from './lines.ts'
import { findLocation } from './locations.ts'
import { signIn } from './failure-signs-table.ts'
import type { PlacedLine } from './tail.ts'

export { SIGN_HINT } from './failure-signs-table.ts'

/** What wrappers and summaries print because something else has failed. */
const ECHO = anyOf({ flags: 'i' }, [
  [/^g?make(?:\[\d+\])?: /, 'make[2]: *** [Makefile:91: all] Error 2'],
  [/^ninja: build stopped/, 'ninja: build stopped: subcommand failed.'],
  [/^FAILED: \S+(?: \S+)*$/, 'FAILED: CMakeFiles/check.util'],
  [/^npm (?:ERR!|error)|ELIFECYCLE/, 'npm error code 1'],
  [/^Errors while running /, 'Errors while running the tests'],
  [/exit(?:ed with)?(?: non-zero)? (?:code|status)|non-zero (?:exit|code)/, 'Process completed with exit code 1.'],
  [/CalledProcessError/, 'subprocess.CalledProcessError: Command failed'],
  [/^Traceback |^\s+raise /, 'Traceback (most recent call last):'],
  [/^\[ERROR\] *$/, '[ERROR]'],
  [/BUILD FAIL|^FAILURE: Build/, 'BUILD FAILED in 4s'],
  [/(?<![\w./])tests?:? (?:\S+ ){0,3}fail|\bfail\w* (?:\w+ )?tests?(?![\w./])/, 'Some tests have failed'],
  [/\b\d+ (?:failed|failing)\b/, '  3 failing'],
  [/To reproduce this failure/, 'To reproduce this failure, run:'],
  [/^FAIL(?:ED)?$/, 'FAIL']
])
/** A number that is not part of a version or a position in a file, and any total after it, as in `2 of 40`. */
const COUNT = String.raw`(?<![\w.]|\d:|line |column )(\d{1,9})(?:(?: out)? of \d+|/\d+)?`
/** What is counted, as `checks` in `2 checks failed`. A unit of time or a word for retries is not. */
const COUNTED = String.raw`(?!(?:m?s|sec\w*|min\w*|attempts?|retries|tries|times) )[a-z]+`
const FAULT_COUNT = anyOf({ flags: 'i' }, [
  anyOf({ before: new RegExp(`${COUNT} (?:${COUNTED} )??`) }, [
    [/error|problem|offense|issue|violation/, '3 errors'],
    [/fail/, '2 of 40 checks failed'],
    [/severity|broken|dead|missing|invalid|mismatch|differ|vulnerab/, '4 broken links'],
    [/would be re|needs? format/, '2 files would be reformatted']
  ]),
  [/\b(?:failures|errors)[=:] ?([1-9]\d{0,8})/, 'FAILED (failures=2)']
])
const THRESHOLD =
  /coverage|minimum|maximum|threshold|limit|budget|exceed|toleran|\b(?:below|above|expected|want|got)\b/i

/** A compiler's or interpreter's warning, under which it may quote the line of source. */
const WARNING = /:\d+: (?:warning|note|\w+Warning): /
/** A package manager repeats the script that it is about to run. The line before it may name the package and the script. */
const PACKAGE_SCRIPT = /^[>$] (?:\S+@\S* (\S+).*|([a-zA-Z.(].*))/
const MOST_PACKAGE_SCRIPTS = 20

/**
 * Numbers, except those that end a name such as `case_12` or `page2.md`. The digits in a host's name count as numbers.
 */
const VALUES = /(?<!\d)(?!(?<=[a-z]_)\d{1,3}\b|(?<=[a-z])\d{1,2}\.[a-z]{1,4}(?![\w-]|\.\w))\d+(?:\.\d+)?/gi
/** In a line that says FAILED, digits at the end of any word are part of the name. */
const VALUES_BESIDE_NAMES = /(?<![a-z_]\d{0,3})\d+(?:\.\d+)?/gi
const withoutValues = (text: string, namesFailure: boolean): string =>
  text.replace(namesFailure ? VALUES_BESIDE_NAMES : VALUES, '#')
const NAMES_FAILURE = /\bFAIL(?:ED)?\b/
const shapeOf = (line: string): string => withoutValues(line, NAMES_FAILURE.test(line))

/** FNV-1a. Digests hold these hashes, so they are part of their format. */
export function shortHashOf(text: string): number {
  let hash = 0x811c9dc5
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193)
  return hash >>> 0
}

/** Equal for lines that differ only in their values. */
export const lineHash = (line: string): number =>
  shortHashOf(withoutValues(maskNoise(line), NAMES_FAILURE.test(line)).replace(/(?<=[a-z])s\b|\s+/g, ''))

/** Whether a sign's numbers are judged by their size, as a count of faults or a missed threshold is. */
export const isJudgedByValue = (line: string): boolean => FAULT_COUNT.test(line) || THRESHOLD.test(line)

/** Collects the signs of failure among the lines that no test tool printed. */
export class FailureSigns {
  /** Keyed by the line with its numbers masked, which is far cheaper to compute than its hash. */
  private readonly found = new Map<string, { line: string; count: number; position: number }>()
  /** Vague lines that came while no test program was known to run, with their positions. */
  private readonly vagueOutsideTests: { line: string; position: number }[] = []
  private overflowed = false
  /** Vague lines since the last result of a test program that is still running. */
  private held: { session: TestSession; lines: string[] } | undefined
  private warningAt = NaN
  private readonly packageScripts: PackageScript[] = []
  private scriptName: string | undefined

  /** `position` is the line's number in its output, and `session` the test program that started last. */
  read(line: string, position = NaN, session?: TestSession): void {
    const script = this.notePackageScript(line)
    const quotesSource = position === this.warningAt + 1
    if (WARNING.test(line)) this.warningAt = position
    const sign = this.overflowed ? undefined : signIn(line)
    if (!sign || (sign === 'vague' && (script || (quotesSource && /^\s/.test(line))))) return
    if (sign === 'clear') return this.add(line, 1, position)
    if (!session || session.finished) {
      if (this.vagueOutsideTests.length < LIMITS.signsPerStep)
        this.vagueOutsideTests.push({ line: detach(line), position })
      return this.add(line, 1, position)
    }
    if (this.held?.session !== session || this.held.lines.length >= LIMITS.signsPerStep) this.keepHeld()
    this.held ??= { session, lines: [] }
    this.held.lines.push(detach(line))
  }

  /** Tests of error handling log errors, so the vague lines that a passing test printed are dropped. */
  noteResult(session: TestSession, status: Status): void {
    if (status === 'passed' && this.held?.session === session) this.held = undefined
    else this.keepHeld()
  }

  /** For a tool that is known only by its summary: drops the vague lines that stand in the output of its passed tests. */
  notePassedOutput(spans: { from: number; to: number }[]): void {
    for (const { line, position } of this.vagueOutsideTests.splice(0)) {
      const shape = shapeOf(line)
      const known = this.found.get(shape)
      if (known && spans.some(({ from, to }) => position > from && position < to) && --known.count === 0)
        this.found.delete(shape)
    }
  }

  /** Adds a test tool's report of an error outside its tests. It counts as a sign even if it matches no pattern. */
  noteError(line: string): void {
    this.add(line, 1)
  }

  /** Takes over the signs in the output of a failed entry. */
  include(inner: FailureSigns): void {
    inner.keepHeld()
    this.overflowed ||= inner.overflowed
    for (const { line, count } of inner.found.values()) this.add(line, count)
  }

  /** The first line of each sign whose position is known. */
  placedLines(): PlacedLine[] {
    return [...this.found.values()].flatMap(({ line, position }) =>
      position > 0 ? [{ text: line, position: position - 1 }] : []
    )
  }

  /** Only a step that failed needs the text. */
  end(keepText: boolean): OtherOutput {
    this.keepHeld()
    const signs = new Map<number, FailureSign>()
    for (const { line, count } of this.found.values()) {
      const sign = describeSign(line, count, keepText)
      const known = signs.get(sign.hash)
      if (!known) signs.set(sign.hash, sign)
      else if (sign.location) known.count += sign.count
    }
    return {
      signs: [...signs.values()],
      overflowed: this.overflowed || undefined,
      packageScripts: this.packageScripts.length > 0 ? this.packageScripts : undefined
    }
  }

  private notePackageScript(line: string): boolean {
    const [, name, text] = PACKAGE_SCRIPT.exec(line) ?? []
    if (text && this.packageScripts.length < MOST_PACKAGE_SCRIPTS)
      this.packageScripts.push({ name: this.scriptName, text: detach(redact(text)) })
    if (name ?? text) this.scriptName = name && detach(name)
    return text !== undefined
  }

  private keepHeld(): void {
    if (!this.held) return
    for (const line of this.held.lines) this.add(line, 1)
    this.held = undefined
  }

  private add(line: string, count: number, position = NaN): void {
    const shape = shapeOf(line)
    const known = this.found.get(shape)
    if (known) known.count += count
    else if (this.found.size >= LIMITS.signsPerStep) this.overflowed = true
    else this.found.set(detach(shape), { line: detach(line), count, position })
  }
}

function describeSign(line: string, count: number, keepText: boolean): FailureSign {
  const hash = lineHash(line)
  if (!keepText) return { hash, text: '', count: 1 }
  const text = clip(redact(line), 500)
  const location = findLocation([text])
  // Linters that print the file once give each fault as `line:column`.
  const pointsAtSource = location !== undefined || /^\s*\d+:\d+\s|\.\w{1,8}:\d+|\bSC\d{4} \(/.test(text)
  return {
    hash,
    text,
    count: Number(FAULT_COUNT.exec(text)?.slice(1).find(Boolean) ?? (pointsAtSource ? count : 1)),
    values: THRESHOLD.test(text)
      ? maskNoise(text)
          .match(/\d+(?:\.\d+)?/g)
          ?.slice(0, 4)
          .map(Number)
      : undefined,
    echo: (!pointsAtSource && !THRESHOLD.test(text) && ECHO.test(text)) || undefined,
    location
  }
}
