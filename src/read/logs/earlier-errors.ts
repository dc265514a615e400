import { causeScore, ERROR_SCORE, shapeOf } from '../console/cause.ts'
import { detach } from '../console/lines.ts'
import type { PlacedLine, Tail } from '../console/tail.ts'
import { BUILD_STOP } from '../headline/line-kinds.ts'

/** Every error that is worth keeping holds one of these. */
const ERROR_HINT =
  /rror|RROR|FAIL|Failed|were modified|atal|xception|anic|not found|ndefined|eformat|timed out|✖|\.go:\d|^e: /
const LINES_BEFORE = 2
const LINES_AFTER = 7
const LINES_ABOVE_STOP = 20
/** A gap between kept lines counts as at most this many. */
const LONGEST_GAP = 80
const KEPT_FIRST = 300
const KEPT_LAST = 900
const MAX_SHAPES = 5000

/** Keeps a step's errors with the lines around them, since the cause may stand long before the step's last lines. */
export class EarlierErrors {
  private readonly kept: PlacedLine[] = []
  /** The lines up to a build tool's first notice that a command has failed. A parallel build goes on long after it. */
  private aboveStop: PlacedLine[] = []
  private readonly shapes = new Set<string>()
  /** Lines before this position in the tail are to be kept. */
  private keepUntil = 0

  constructor(private readonly tail: Tail) {}

  get wantsNextLine(): boolean {
    return this.tail.count < this.keepUntil
  }

  /** Looks at the newest line of the tail. */
  read(text: string, isMarked: boolean): void {
    const position = this.tail.count - 1
    if (isMarked || (ERROR_HINT.test(text) && this.isNewError(text))) this.keepUntil = position + LINES_AFTER + 1
    if (position >= this.keepUntil) return
    const from = Math.max(position - LINES_BEFORE, (this.kept.at(-1)?.position ?? -1) + 1)
    this.kept.push(...this.placedSince(from))
    if (this.kept.length > KEPT_FIRST + 2 * KEPT_LAST) this.kept.splice(KEPT_FIRST, KEPT_LAST)
  }

  /** The kept errors and then the tail. */
  lines(): string[] {
    return this.beforeTail(this.kept, 0)
  }

  /** The same from position `from` on, with the lines above a build's first stop and any `others` that were kept. */
  headlineLines(others: PlacedLine[], from: number): string[] {
    const byPosition = new Map([...others, ...this.kept, ...this.aboveStop].map(line => [line.position, line]))
    const inOrder = [...byPosition.values()].sort((a, b) => a.position - b.position)
    return this.beforeTail(inOrder, from)
  }

  /** Blank lines fill the gaps, so that an error far from the end still ranks lower. */
  private beforeTail(kept: PlacedLine[], from: number): string[] {
    const last = this.tail.since(from)
    const end = this.tail.count - last.length
    const earlier = kept.filter(({ position }) => position >= from && position < end)
    const spaced = earlier.flatMap(({ text, position }, at) => {
      const skipped = (earlier[at + 1]?.position ?? end) - position - 1
      return [text, ...Array<string>(Math.min(skipped, LONGEST_GAP)).fill('')]
    })
    return [...spaced, ...last]
  }

  private placedSince(from: number): PlacedLine[] {
    const lines = this.tail.since(from)
    return lines.map((line, offset) => ({ text: detach(line), position: this.tail.count - lines.length + offset }))
  }

  private isNewError(text: string): boolean {
    const shape = shapeOf(text)
    if (this.shapes.has(shape)) return false
    if (this.shapes.size >= MAX_SHAPES) this.shapes.clear()
    this.shapes.add(detach(shape))
    if (this.aboveStop.length === 0 && BUILD_STOP.test(text))
      this.aboveStop = this.placedSince(this.tail.count - LINES_ABOVE_STOP)
    return causeScore(text) >= ERROR_SCORE
  }
}
