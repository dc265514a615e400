import { createHash, type Hash } from 'node:crypto'
import { Unreadable } from '../../text/errors.ts'
import { LIMITS, mebibytes } from '../../model/limits.ts'
import { maskPathsAndAddresses } from '../../text/run-details.ts'
import { withSymbolsRestored } from './code-pages.ts'
import { withoutLabel } from './labels.ts'
import type { LinesPattern, Shortcut } from './shortcut.ts'
import { type Stamp, GITHUB_STAMP_CHARS, stampLength } from './stamps.ts'

const HALF = LIMITS.lineChars / 2

/** Node's `stripVTControlCharacters` takes quadratic time on some lines, and leaves Jenkins' and Buildkite's notes in. */
// eslint-disable-next-line no-control-regex
const ESCAPES = /\x1b(?:\[8mha:[^\x1b]*|\[[0-?]*[ -/]*[@-~]|[\]_][^\x07\x1b]*(?:\x07|\x1b\\)|\([A-Z])?/g

export const withoutColour = (text: string): string => text.replace(ESCAPES, '')

/** Copies a string. A slice that is kept without this holds the whole chunk that it was cut from in memory. */
export const detach = (text: string): string => ` ${text}`.slice(1)

function withoutControls(text: string): string {
  const line = text.includes('\u001b') ? withoutColour(text) : text
  return line.includes('\ufeff') ? line.replaceAll('\ufeff', '') : line
}

/** Hashed as code units, so that the hash does not depend on where a chunk splits a character. */
const withText = (hash: Hash | undefined, text: string): Hash => (hash ?? createHash('sha1')).update(text, 'utf16le')
const shortened = (hash: Hash): string => hash.digest('hex').slice(0, 16)

/** A line of up to this length is held whole, so that its paths and addresses can be masked before it is hashed. */
const MOST_HELD_CHARS = 65_536
/** Such a line once it is cut. It captures its start, and the hash of the whole line. */
export const HASHED_LINE = new RegExp(String.raw`^(.{1,${HALF}}) … (hashed_line_\w+) … .{0,${HALF}}$`)

/** Keeps both ends of a long line: a tool's marker is at its end when a test printed no newline. */
const withoutMiddle = (line: string, hash: string): string =>
  `${line.slice(0, HALF)} … hashed_${hash} … ${line.slice(-HALF)}`

function hashOfLine(line: string): string {
  const text = withoutLabel(line.slice(stampLength(line))).replace(/^\d+: /, '')
  return `line_${shortened(withText(undefined, maskPathsAndAddresses(text.trim())))}`
}

/**
 * A line with a hash in place of its middle if it is too long, and without colour, BOM or trailing space. `dropped` holds
 * the start of the middle, if that is already gone.
 */
export function cutLine(whole: string, mayHaveColour: boolean, dropped?: Hash): string {
  const isHeld = !dropped && whole.length <= MOST_HELD_CHARS
  let line = isHeld ? whole : withoutMiddle(whole, shortened(withText(dropped, whole.slice(HALF, -HALF))))
  if (mayHaveColour) line = withoutControls(line)
  if (isHeld && line.length > LIMITS.lineChars) line = withoutMiddle(line, hashOfLine(line))
  return line.charCodeAt(line.length - 1) <= 32 ? line.trimEnd() : line
}

export interface LineSink {
  read(text: string, stamp: Stamp): void
  /** How the lines to come can be taken faster, if they can. */
  shortcut?(): Shortcut | undefined
}

/** The timestamp of the lines that a shortcut takes. Logs with other timestamps are read line by line. */
const GITHUB_STAMP = String.raw`\d\d\d\d-\d\d-\d\dT\d\d:\d\d:\d\d\.\d\d\d\d\d\d\dZ `
/**
 * A shortcut is tried on every line until it has missed this many in a row. After that it is tried once in this many
 * lines.
 */
const SHORTCUT_LINES = 31
/** A pattern that repeats over much more text than this can overflow the stack of the regular expression engine. */
const MOST_MATCHED_CHARS = 256 * 1024

function positionOf(character: string, text: string, from: number): number {
  const at = text.indexOf(character, from)
  return at < 0 ? text.length : at
}

/** Where the first line from `from` on starts that is too long or has no end. */
function startOfLongLine(text: string, from: number): number {
  let start = from
  for (let end; (end = text.lastIndexOf('\n', start + LIMITS.lineChars)) >= start;) start = end + 1
  return start
}

/** Turns chunks of text into lines without timestamp, colour, BOM or trailing space. The result does not depend on the chunking. */
export class LineSplitter {
  private pending = ''
  private pendingChars = 0
  private dropped: Hash | undefined
  private afterReturn = false
  private stamp: Stamp = ''
  private linesSinceShortcut = 0
  private compiled: { pattern: LinesPattern; start: string; regex: RegExp } | undefined

  constructor(private readonly sink: LineSink) {}

  push(raw: string): void {
    if (raw === '') return
    let chunk = this.afterReturn && raw.startsWith('\n') ? raw.slice(1) : raw
    this.afterReturn = raw.endsWith('\r')
    if (chunk.includes('\r')) chunk = chunk.replace(/\r\n?/g, '\n')
    chunk = withSymbolsRestored(chunk)
    let start = 0
    let colourAt = -1
    let bomAt = -1
    let longLineAt = -1
    for (let end = chunk.indexOf('\n'); end >= 0; end = chunk.indexOf('\n', start)) {
      if (start === 0) this.flush(chunk.slice(0, end))
      else this.emit(chunk.slice(start, end), colourAt < end || bomAt < end)
      if (colourAt < end) colourAt = positionOf('\u001b', chunk, end)
      if (bomAt < end) bomAt = positionOf('\ufeff', chunk, end)
      if (longLineAt <= end) longLineAt = startOfLongLine(chunk, end + 1)
      start = this.takeShortcut(chunk, end + 1, Math.min(colourAt, bomAt, longLineAt))
    }
    this.hold(chunk.slice(start))
  }

  end(): void {
    if (this.pending) this.flush('')
  }

  private hold(part: string): void {
    this.pendingChars += part.length
    if (this.pendingChars > LIMITS.longestLineChars)
      throw new Unreadable(`it has a line longer than the limit of ${mebibytes(LIMITS.longestLineChars)}`)
    const line = this.pending + part
    const isLong = line.length > MOST_HELD_CHARS
    if (isLong) this.dropped = withText(this.dropped, line.slice(HALF, -2 * HALF))
    this.pending = isLong ? detach(line.slice(0, HALF) + line.slice(-2 * HALF)) : line
  }

  private flush(rest: string): void {
    this.hold(rest)
    this.emit(withSymbolsRestored(this.pending), true)
    this.pending = ''
    this.pendingChars = 0
    this.dropped = undefined
  }

  private emit(whole: string, dirty: boolean): void {
    let line = cutLine(whole, dirty, this.dropped)
    let length = stampLength(line)
    // No runner prints a no-break space after a timestamp, so this line was copied from a web page.
    if (length > 0 && line[length] === '\u00a0' && line[length - 1] !== ' ') {
      line = line.replaceAll('\u00a0', ' ')
      length = stampLength(line)
    }
    if (length > 0) this.stamp = line
    this.sink.read(length > 0 ? line.slice(length) : line, this.stamp)
  }

  /**
   * Lets the sink take the lines from `from` on, and returns the position after those that it took. The text up to `to` has
   * no colour, BOM or long line.
   */
  private takeShortcut(text: string, from: number, to: number): number {
    const lines = this.linesSinceShortcut++
    const shortcut = lines < SHORTCUT_LINES || lines % SHORTCUT_LINES === 0 ? this.sink.shortcut?.() : undefined
    if (!shortcut) return from
    const end = this.afterMatches(shortcut, text, from, to)
    const indent = (this.stamp ? GITHUB_STAMP_CHARS : 0) + (shortcut.prefix?.length ?? 0)
    let count = 0
    for (let at = from, lineEnd; at < end; at = lineEnd + 1, count++) {
      lineEnd = text.indexOf('\n', at)
      shortcut.takeLine?.(text, at + indent, lineEnd)
    }
    if (count === 0) return from
    if (this.stamp) this.stamp = cutLine(text.slice(text.lastIndexOf('\n', end - 2) + 1, end - 1), false)
    shortcut.skipped?.({ text: text.slice(from, end), count, lastStamp: this.stamp, prefixLength: 0 })
    this.linesSinceShortcut = 0
    return end
  }

  /** The position after the matches that follow each other from `from` on. */
  private afterMatches(shortcut: Shortcut, chunk: string, from: number, to: number): number {
    const { pattern } = shortcut
    const text = chunk.slice(0, Math.min(to, from + MOST_MATCHED_CHARS))
    const start = (this.stamp ? GITHUB_STAMP : '') + (shortcut.prefix ?? '')
    if (this.compiled?.pattern !== pattern || this.compiled.start !== start)
      this.compiled = { pattern, start, regex: new RegExp(pattern(start), 'y') }
    const { regex } = this.compiled
    let end = (regex.lastIndex = from)
    for (let match; (match = regex.exec(text)) && shortcut.take?.(match) !== false;) end = regex.lastIndex
    return end
  }
}
