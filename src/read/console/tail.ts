import { cutLine } from './lines.ts'
import type { SkippedLines } from './shortcut.ts'
import { msBetween, stampLength, type Stamp } from './stamps.ts'

/** How many lines are kept. It must be a power of two. */
const SIZE = 256
export { SIZE as TAIL_LINES }

/** Lines of resource monitors and keep-alive loops, which print whether or not the work advances. */
const MONITOR =
  /\b(?:mem(?:ory)?|cpu|gpu|disk|load|vram|temp)\b[^:=]{0,12}[:=] {0,4}\d.{0,60}[%|]|\b(?:still (?:running|waiting|alive|working)|heartbeat|keep-?alive|waiting (?:for|on)|load average)\b|^[\s.]*$/i
const COUNTER = /\b\d+ ?(?:\/|of) ?\d+\b|\b(?:iter(?:ation)?|step|epoch|batch) #?\d/i
const PRINTED_TIME = /(?:(\d{4}-\d\d-\d\d)[ T])?\b(\d\d:\d\d:\d\d)\b/

export const isMonitorLine = (text: string): boolean => MONITOR.test(text)

/** A line that is kept after it has left the tail. */
export interface PlacedLine {
  text: string
  /** How many lines came before it. */
  position: number
}

/** The last lines of some output. */
export class Tail {
  /** How many lines there have been; a position to pass to the other methods. */
  count = 0
  private readonly texts: string[] = []
  private readonly stamps: Stamp[] = []
  /** Lines that are cut out only if they are asked for. `end` is the position after the last. */
  private skipped: { lines: SkippedLines; end: number }[] = []

  get hasDroppedLines(): boolean {
    return this.count > SIZE
  }

  add(text: string, stamp: Stamp): void {
    const slot = this.count++ & (SIZE - 1)
    this.texts[slot] = text
    this.stamps[slot] = stamp
  }

  addSkipped(lines: SkippedLines): void {
    this.count += lines.count
    this.skipped.push({ lines, end: this.count })
    while ((this.skipped[0]?.end ?? Infinity) <= this.count - SIZE) this.skipped.shift()
  }

  /** Changes each line that is held. */
  rewrite(change: (text: string) => string): void {
    this.cutOutSkipped(0)
    this.texts.forEach((text, slot) => (this.texts[slot] = change(text)))
  }

  /** The lines that are still held from position `from` on. */
  since(from = 0): string[] {
    const start = Math.max(from, this.count - SIZE, 0)
    this.cutOutSkipped(start)
    return Array.from({ length: this.count - start }, (_, index) => this.texts[(start + index) % SIZE] ?? '')
  }

  /** When the line `back` lines before the newest was printed. */
  stamp(back: number): Stamp {
    this.cutOutSkipped(this.count - 1 - back)
    return back < Math.min(SIZE, this.count) ? (this.stamps[(this.count - 1 - back) % SIZE] ?? '') : ''
  }

  /** How long the output has ended in nothing but heartbeats, by their timestamps or by the times that they print. */
  heartbeatMs(): number {
    const lines = this.since()
    const from = lines.findLastIndex(text => !isMonitorLine(text)) + 1
    const times = lines.slice(from).flatMap((text, at) => {
      const [, day, time] = PRINTED_TIME.exec(text) ?? []
      const stamp = time && day ? `${day}T${time}Z` : (time ?? this.stamp(lines.length - 1 - from - at))
      return text === '' ? [] : [stamp]
    })
    return msBetween(times[0] ?? '', times.at(-1) ?? '') ?? 0
  }

  /**
   * When the last line that shows progress was printed. Inside a test, only a line with a counter counts as progress.
   */
  lastProgress(inTestSince?: number): Stamp | undefined {
    const lines = this.since(inTestSince)
    const index = lines.findLastIndex(
      (text, at) => text !== lines[at - 1] && !isMonitorLine(text) && (inTestSince === undefined || COUNTER.test(text))
    )
    return index < 0 ? undefined : this.stamp(lines.length - 1 - index)
  }

  private cutOutSkipped(from: number): void {
    if ((this.skipped.at(-1)?.end ?? 0) <= from) return
    for (const { lines, end } of this.skipped) {
      const { text, count, prefixLength } = lines
      let lineEnd = text.length - 1
      for (let position = end - 1; position >= Math.max(end - count, this.count - SIZE); position--) {
        const lineStart = lineEnd === 0 ? 0 : text.lastIndexOf('\n', lineEnd - 1) + 1
        const line = cutLine(text.slice(lineStart, lineEnd), false)
        const length = stampLength(line)
        this.texts[position & (SIZE - 1)] = line.slice(length + prefixLength)
        this.stamps[position & (SIZE - 1)] = length > 0 ? line : ''
        lineEnd = lineStart - 1
      }
    }
    this.skipped = []
  }
}
