import { entryOf } from '../../model/collections.ts'
import { firstLetterOf, LineStarts } from './line-starts.ts'
import { branchesOf, canStartWith, LONGEST_WORD, requiredWords, type Branch } from './pattern-parts.ts'
import type { Chunk } from './shortcut.ts'

/** The bytes before and after a line that the scan may read. What they hold does not matter. */
const MARGIN = 4
/** A branch that can start with this letter can probably start with any. */
const RARE_LETTER = 'q'
/** A pattern with an anchor or a lookaround may match a line and yet not match the whole chunk that holds the line. */
const SEES_LINE_ENDS = /[$^]|\(\?<?[=!]/

/** A set of groups of four bytes that ignores letter case. It may wrongly claim to hold a group, but seldom. */
class GroupFilter {
  // The numbers are written out because the bundle turns constants into variables, which makes the scan much slower.
  private readonly bits = new Int32Array(2 ** 19 / 32)

  add(group: number): void {
    const hash = this.hashOf(group)
    this.bits[hash >> 5] = (this.bits[hash >> 5] as number) | (1 << hash)
  }

  /** Looks at every second position from `from` on, and returns the first at which a group of the set starts, or -1. */
  find(view: DataView, from: number, to: number): number {
    const { bits } = this
    for (let at = from; at < to; at += 2) {
      const hash = this.hashOf(view.getInt32(at, true))
      if ((bits[hash >> 5] as number) & (1 << hash)) return at
    }
    return -1
  }

  lowerCase(group: number): number {
    return group | 0x20202020
  }

  private hashOf(group: number): number {
    return Math.imul(this.lowerCase(group), 0x9e3779b1 | 0) >>> (32 - 19)
  }
}

/**
 * The scan reads four bytes at every second position, so a word is filed under two neighbouring groups of four. A short
 * word is filled up with each byte that may stand beside it.
 */
function groupsOf(word: string): number[] {
  const bytes = Buffer.from(word.padStart(LONGEST_WORD - 1, '\0').padEnd(LONGEST_WORD, '\0'))
  const [first, second] = [bytes.readInt32LE(0), bytes.readInt32LE(1)]
  const anyByte = Array.from({ length: 256 }, (_, byte) => byte)
  return [
    ...(bytes[0] ? [first] : anyByte.map(byte => first | byte)),
    ...(bytes[4] ? [second] : anyByte.map(byte => second | (byte << 24)))
  ]
}

/** A branch that is tried only on lines that hold one of its words. */
interface Candidate {
  pattern: RegExp
  /** The number of the line on which it was last tried. */
  triedOn: number
}

/**
 * Tests whether any of many patterns matches anywhere in a line. The engine would try each alternative at each position.
 * This scans the line once for the words that the alternatives need, and tries only those whose word is there. The
 * patterns take no backreference, and no flag but `i`.
 */
export class PatternSearch {
  private readonly groups = new GroupFilter()
  private readonly candidates = new Map<number, Candidate[]>()
  /** The branches that are not looked up by a word. */
  private readonly starts: LineStarts[] = []
  private readonly others: RegExp[] = []
  private othersInChunk: RegExp[] = []
  private chunk: Chunk | undefined
  private bytes = Buffer.alloc(0)
  private view = new DataView(this.bytes.buffer)
  private lines = 0

  constructor(patterns: readonly RegExp[]) {
    const unfit = patterns.find(({ source, flags }) => !/^i?$/.test(flags) || /\\[1-9k]/.test(source))
    if (unfit) throw new Error(`A search cannot take the flags or the backreference of ${String(unfit)}.`)
    for (const flags of new Set(patterns.map(pattern => pattern.flags))) {
      const branches = patterns.filter(pattern => pattern.flags === flags).flatMap(({ source }) => branchesOf(source))
      const rest = branches.filter(branch => !this.fileByWords(branch, flags))
      const [starts, others] = [rest.filter(({ anchored }) => anchored), rest.filter(({ anchored }) => !anchored)]
      if (starts.length > 0) this.starts.push(new LineStarts(starts, 0, flags))
      this.others.push(...others.map(({ source }) => new RegExp(source, flags)))
    }
  }

  test(line: string): boolean {
    this.write(line)
    this.chunk = undefined
    return this.search(line, 0, this.others)
  }

  /** Tests a line that starts at position `from` of a chunk. What the chunk's lines have in common is done once. */
  testInChunk(line: string, chunk: Chunk, from: number): boolean {
    if (chunk !== this.chunk) {
      const { text } = (this.chunk = chunk)
      this.write(text)
      this.othersInChunk = this.others.filter(other => SEES_LINE_ENDS.test(other.source) || other.test(text))
    }
    return this.search(line, from, this.othersInChunk)
  }

  private search(line: string, from: number, others: readonly RegExp[]): boolean {
    const letter = firstLetterOf(line)
    for (const start of this.starts) if (start.testSorted(line, letter)) return true
    for (const other of others) if (other.test(line)) return true
    const { view, groups } = this
    const start = MARGIN + from - 1
    const end = start + line.length - 1
    this.lines++
    for (let at = groups.find(view, start, end); at >= 0; at = groups.find(view, at + 2, end))
      if (this.tryCandidates(groups.lowerCase(view.getInt32(at, true)), line)) return true
    return false
  }

  /**
   * Files a branch under the words that it needs. Returns false if it has none, or if checking a line's first character
   * is faster.
   */
  private fileByWords(branch: Branch, flags: string): boolean {
    const words = requiredWords(branch.elements)
    if (!words) return false
    // A branch that may start with a digit would be tried on every line that starts with a time. If its words are long,
    // and so rare, looking them up is faster.
    const isFasterByWords = words.every(word => word.length === LONGEST_WORD) && canStartWith(branch, '1')
    if (branch.anchored && !isFasterByWords && !canStartWith(branch, RARE_LETTER)) return false
    const candidate = { pattern: new RegExp(branch.source, flags), triedOn: 0 }
    for (const group of new Set(words.flatMap(groupsOf).map(group => this.groups.lowerCase(group)))) {
      this.groups.add(group)
      entryOf(this.candidates, group, () => []).push(candidate)
    }
    return true
  }

  /** Bytes are read faster than characters. A wide character loses its high byte, which only costs a needless try. */
  private write(text: string): void {
    if (text.length + 2 * MARGIN > this.bytes.length) {
      this.bytes = Buffer.alloc(text.length + 2 * MARGIN)
      this.view = new DataView(this.bytes.buffer)
    }
    this.bytes.write(text, MARGIN, text.length, 'latin1')
  }

  private tryCandidates(group: number, line: string): boolean {
    for (const candidate of this.candidates.get(group) ?? []) {
      if (candidate.triedOn === this.lines) continue
      candidate.triedOn = this.lines
      if (candidate.pattern.test(line)) return true
    }
    return false
  }
}
