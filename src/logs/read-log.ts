import { pipeline } from 'node:stream/promises'
import { DecodeStream } from 'encoding-sniffer'
import { Unreadable } from '../model/errors.ts'
import { LIMITS, mebibytes } from '../model/limits.ts'
import type { LogReading } from '../model/reading.ts'
import { LineSplitter } from './lines.ts'
import { LogReader, type LogOptions } from './log-reader.ts'

/** Reads a log in one pass, holding only a bounded part of it. */
export async function readLog(
  bytes: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  options: LogOptions
): Promise<LogReading> {
  const reader = new LogReader(options)
  const splitter = new LineSplitter(reader)
  async function* limited(): AsyncIterable<Uint8Array> {
    let size = 0
    for await (const chunk of bytes) {
      size += chunk.length
      if (size > LIMITS.logBytes) throw new Unreadable(`it is larger than the limit of ${mebibytes(LIMITS.logBytes)}`)
      yield chunk
    }
  }
  await pipeline(limited(), new DecodeStream({ defaultEncoding: 'utf-8' }), async (texts: AsyncIterable<string>) => {
    for await (const text of texts) splitter.push(text)
  })
  splitter.end()
  return reader.end()
}
