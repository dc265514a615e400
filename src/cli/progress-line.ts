import { clip } from '../text/phrases.ts'
import { oneLine } from '../text/plain-text.ts'
import { tell } from './console.ts'

/** In a log, where a line cannot be redrawn, progress is told this often. */
const LOG_EVERY_MS = 10_000

/** One line of progress on standard error. */
export class ProgressLine {
  private latest = ''
  private toldAt = -Infinity

  show(text: string): void {
    this.latest = oneLine(text)
    if (process.stderr.isTTY) process.stderr.write(`\r\u001b[K${clip(this.latest, (process.stderr.columns || 80) - 1)}`)
    else if (performance.now() - this.toldAt >= LOG_EVERY_MS) this.end()
  }

  /** Leaves the latest line standing. */
  end(): void {
    if (process.stderr.isTTY) process.stderr.write('\r\u001b[K')
    if (this.latest) tell(this.latest)
    this.latest = ''
    this.toldAt = performance.now()
  }
}
