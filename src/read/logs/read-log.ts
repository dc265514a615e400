import { decoderFor, type Decoder } from '../../text/decoding.ts'
import { tooLarge } from '../../text/errors.ts'
import { LIMITS } from '../../model/limits.ts'
import type { LogReading } from '../../model/reading.ts'
import { LineSplitter } from '../console/lines.ts'
import { JobSplitter, type JobLog } from './job-splitter.ts'
import type { LogOptions } from './log-reader.ts'

const BOM_BYTES = 3

type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>

/**
 * Reads a file of one or more jobs' logs in one pass, holding only a bounded part of it. A chunk may be reused once the
 * next is asked for.
 */
export async function readJobLogs(bytes: Chunks, options: LogOptions): Promise<JobLog[]> {
  const reader = new JobSplitter(options)
  const splitter = new LineSplitter(reader)
  let head = Buffer.alloc(0)
  let decoder: Decoder | undefined
  let size = 0
  const start = (): void => {
    decoder = decoderFor(head.subarray(0, BOM_BYTES))
    splitter.push(decoder.decode(head, { stream: true }))
  }
  for await (const chunk of bytes) {
    size += chunk.length
    if (size > LIMITS.logBytes) throw tooLarge(LIMITS.logBytes)
    if (decoder) splitter.push(decoder.decode(chunk, { stream: true }))
    else if ((head = Buffer.concat([head, chunk])).length >= BOM_BYTES) start()
  }
  if (!decoder) start()
  splitter.push(decoder?.decode() ?? '')
  splitter.end()
  return reader.end()
}

/** Reads the log of one job. If the file holds several, their steps follow each other. */
export async function readLog(bytes: Chunks, options: LogOptions): Promise<LogReading> {
  const logs = (await readJobLogs(bytes, options)).map(({ log }) => log)
  return logs.reduce((all, { sections, shape }) => ({
    ...all,
    sections: all.sections.concat(sections),
    shape: shape === 'whole' ? all.shape : shape
  }))
}
