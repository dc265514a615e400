import { LIMITS } from '../../model/limits.ts'
import type { OtherLine, OtherLines, OtherOutput } from '../../model/logged-step.ts'
import { maskNoise } from '../../text/masking.ts'
import { maskRunDetails } from '../../text/run-details.ts'
import type { TestSession } from '../../model/tests.ts'
import { shortHashOf } from './failure-signs.ts'
import { detach } from './lines.ts'
import { TAIL_LINES, type Tail } from './tail.ts'

/** Harmless lines: they show no failure, and no further command. A test checks each example. */
// prettier-ignore
export const QUIET_LINES: readonly { pattern: RegExp; example: string }[] = [
  { pattern: /^[\s\-=_*|+#~─━⎯]*$/, example: '-------|-----' },
  { pattern: /^(?:##\[|::)(?:group|endgroup|debug)\b/, example: '##[endgroup]' },
  { pattern: /^(?:g?make(?:\[\d+\])?|ninja): (?:Entering|Leaving) directory |^\[100%\] Built target \S+$/, example: "make[1]: Leaving directory '/work'" },
  { pattern: /^(?:✨ +)?Done in [\d.]+ ?m?s\b|^(?:real|user|sys)\s+\d+m[\d.]+s$/, example: 'Done in 3.10s.' },
  { pattern: /^ {2}\S+: OK \(.*seconds\)$|^ {2}congratulations :\)/, example: '  py312: OK (2.1=setup[1.0]+cmd[1.1] seconds)' },
  { pattern: /^[\w -]{1,40}(?:version|commit[- ]hash): [\w.+-]+$|^command line: /i, example: 'rocBLAS version: 5.1.0.8e7f3a2' },
  { pattern: /^\s*[✓✔] /, example: '    ✓ adds up the cart' },
  // A coverage table is harmless, because a missed threshold is reported on a separate line.
  { pattern: /^[^|]{1,200}(?:\| +[\d.]+ *){3,4}\|[\d\s,.|-]*$|^File +\| +% |^ % Coverage report from \w+$/, example: ' cart.js |   85.7 |    50 |   100 |  85.7 | 12-15' },
  { pattern: /^(?:\S+\.py|TOTAL)(?: +\d+){2,4} +[\d.]+%(?: +[\d\s,>exit-]+)?$|^Name +Stmts +Miss /, example: 'shop/cart.py   10   2   80%   4-5' },
  { pattern: /^Success: no issues found in \d+ source files?$|^All checks passed!$|^\d+ files? (?:already formatted|(?:would be )?left unchanged\.)$/, example: 'Success: no issues found in 4 source files' }
]

const TIME_OF_DAY = /(?:\d{4}-\d\d-\d\d[T ]|\b[A-Z][a-z]{2},? [A-Z][a-z]{2} +\d+ )?\b\d\d:\d\d:\d\d(?:[.,]\d+)?/g
const DURATION = /\b(?:\d+(?:\.\d+)? ?(?:[nuµm]?s|secs?|seconds?|m|mins?|minutes?|h)(?![a-z]))+|\b\d+:\d\d(?:\.\d+)?\b/g
/** A line or column at the start of a line or after its word, and the process id in a shell's message. */
const PLACE = /^[\s>]*\d+(?::\d+\s| *[|│])|(?<=\b(?:line|col|column)[ =])[\d#]+(?:: +\d+(?= ))?/g
const NUMBER = /(?<![\d.])(\d+)(?:\/| of )\1(?![\d.])|\d+(?:\.\d+)?/g

/** Digests hold these hashes, so they are part of their format. */
function hashesOf(line: string): Pick<OtherLine, 'exact' | 'shape'> {
  const withoutTimes = line.replace(TIME_OF_DAY, '<time>').replace(DURATION, '<time>').replace(PLACE, '')
  const shape = maskNoise(withoutTimes).replace(NUMBER, (number, all) =>
    all ? '<all>' : Number(number) === 0 ? '0' : '#'
  )
  return {
    exact: shortHashOf(maskRunDetails(withoutTimes).replace(/\s+/g, '')),
    shape: shortHashOf(shape.replace(/(?<=[a-z])s\b|\s+/g, ''))
  }
}

/** The lines of one part of an output, as far as they could be kept. */
class LineSet {
  private readonly texts: string[] = []
  overflowed = false

  /** Adds the lines of an output from one position up to another. */
  addFrom(tail: Tail, from: number, to: number): void {
    if (from >= to || this.overflowed) return
    const held = tail.since(from)
    this.overflowed = held.length < tail.count - from
    this.add(held.slice(0, Math.max(0, held.length - (tail.count - to))))
  }

  include(other: LineSet): void {
    this.overflowed ||= other.overflowed
    this.add(other.texts)
  }

  private add(texts: string[]): void {
    this.overflowed ||= this.texts.length + texts.length > LIMITS.signsPerStep
    if (!this.overflowed) this.texts.push(...texts)
  }

  hashed(keepText: boolean): OtherLines {
    if (this.overflowed) return { lines: [], overflowed: true }
    const lines = new Map<number, OtherLine>()
    for (const text of this.texts) {
      if (QUIET_LINES.some(({ pattern }) => pattern.test(text))) continue
      const hashes = hashesOf(text)
      const known = lines.get(hashes.exact)
      if (known) known.count++
      else lines.set(hashes.exact, { ...hashes, count: 1, text: keepText ? detach(text) : '' })
    }
    return { lines: [...lines.values()] }
  }
}

/** Collects the lines that are printed before, between and after the test programs of one output. */
export class LinesOutsideTests {
  /** The position in the tail after the last line that a tool claimed. */
  testsEndAt = 0
  private readonly first = new LineSet()
  private readonly between = new LineSet()
  private readonly after = new LineSet()
  /** The position in the tail up to which each line has been collected, or was a test tool's. */
  private position = 0
  /** The test program that had started last at that position, and whether it had finished. */
  private session: TestSession | undefined
  private isRunning = false
  private sawFailure = false

  constructor(private readonly tail: Tail) {}

  /** Whether the lines to come will be compared with the base's, so that none may be skipped. */
  get needsEveryLine(): boolean {
    return this.sawFailure && !this.isRunning && !this.after.overflowed
  }

  /** Notes that a tool has claimed the last `count` lines. `session` is the test program that started last. */
  noteClaimed(count: number, session: TestSession | undefined): void {
    const isNewProgram = session !== this.session
    if (isNewProgram && this.session && !this.session.passed) this.sawFailure = true
    // What comes between the lines of a running program is the output of its tests.
    if (isNewProgram || !this.isRunning) this.collectUpTo(this.tail.count - count)
    this.position = this.testsEndAt = this.tail.count
    this.session = session
    this.isRunning = session?.finished === false
    if (session?.finished && !session.passed) this.sawFailure = true
  }

  /**
   * Notes a line that no tool has claimed. The tail has a fixed size, so its lines are collected before they are
   * overwritten.
   */
  noteUnclaimed(): void {
    if (this.tail.count - this.position >= TAIL_LINES / 2 && this.needsEveryLine) this.collectUpTo(this.tail.count)
  }

  /** Takes over the lines after the tests of a failed entry, or of a program that was started again. */
  include(inner: LinesOutsideTests): void {
    inner.collectRest()
    this.after.include(inner.after)
  }

  /** The lines before the first test program are many, so they are kept only if `keepFirst` asks for them. */
  end(failed: boolean, keepFirst: boolean): Pick<OtherOutput, 'afterTests' | 'beforeTests'> {
    if (!this.session && !failed) return {}
    this.collectRest()
    const before = new LineSet()
    if (keepFirst || !this.session) before.include(this.first)
    before.include(this.between)
    return { afterTests: this.after.hashed(failed), beforeTests: before.hashed(failed) }
  }

  private collectRest(): void {
    this.collectUpTo(this.tail.count, this.session ? this.after : this.first)
  }

  private collectUpTo(
    end: number,
    lineSet = this.sawFailure ? this.after : this.session ? this.between : this.first
  ): void {
    lineSet.addFrom(this.tail, this.position, end)
    this.position = end
  }
}
