import { once } from 'node:events'
import { inert } from '../text/plain-text.ts'
import { painter, type Paint } from '../render/terminal-text.ts'
import type { Progress } from '../collect/sources/github-source.ts'

const BAR_CHARS = 24
/** A download that is over sooner gets no bar. */
const QUIET_MS = 500

export function paint(): Paint {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env
  return painter(!NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : process.stdout.isTTY && TERM !== 'dumb'))
}

export const print = (text: string): void => void process.stdout.write(text)

/** Prints long output piece by piece. It waits while the reader is behind, so that the pieces do not pile up in memory. */
export async function printAll(chunks: Iterable<string>): Promise<void> {
  for (const chunk of chunks) if (!process.stdout.write(chunk)) await once(process.stdout, 'drain')
}

export const tell = (text: string): void => void process.stderr.write(`${inert(text)}\n`)

/** One bar on standard error for all downloads together, if that is a terminal. */
export function progressBar(): Progress | undefined {
  if (!process.stderr.isTTY) return undefined
  let [done, total, active, drawAt] = [0, 0, 0, Date.now() + QUIET_MS]
  const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(1)
  return {
    async *watch(bytes, sizeBytes = 0) {
      total += sizeBytes
      active++
      try {
        for await (const chunk of bytes) {
          total = Math.max(total, (done += chunk.length))
          if (Date.now() >= drawAt) {
            const bar = '█'.repeat(Math.round((done / total) * BAR_CHARS)).padEnd(BAR_CHARS, '░')
            process.stderr.write(`\r${bar} ${megabytes(done)} of ${megabytes(total)} MB`)
            drawAt = Date.now() + 100
          }
          yield chunk
        }
      } finally {
        if (--active === 0) process.stderr.write('\r\u001b[K')
      }
    }
  }
}
