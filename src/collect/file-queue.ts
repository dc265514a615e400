import { once } from 'node:events'
import { statSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import type { LogOptions } from '../logs/log-reader.ts'
import { condense } from '../formats/condense.ts'
import type { LocalFile } from '../sources/local-files.ts'
import { isNamedAsReport } from '../sources/local-names.ts'
import { readLocalFile, type FileReading } from './local-file.ts'

export interface Queue {
  files: LocalFile[]
  config: LogOptions
  condensing: boolean
  /** The index of the next file, which all threads share. */
  next: Int32Array
}

/** A thread takes as long to start and warm up as reading this much XML does. */
const BYTES_PER_THREAD = 12 * 2 ** 20
const MOST_THREADS = 4
/** A log this long fills the heap with garbage, and only a worker's heap can be limited. */
const LONG_LOG_BYTES = 300 * 2 ** 20

/** Reads files from the queue until it is empty. */
export async function drain({ files, config, condensing, next }: Queue): Promise<[number, FileReading][]> {
  const done: [number, FileReading][] = []
  for (let index, file; (file = files[(index = Atomics.add(next, 0, 1))]);) {
    const reading = await readLocalFile(file, config)
    done.push([index, condensing ? { ...reading, reports: reading.reports.map(condense) } : reading])
  }
  return done
}

async function drainInWorker(workerData: Queue): ReturnType<typeof drain> {
  const { Worker } = await import('node:worker_threads')
  const resourceLimits = { maxYoungGenerationSizeMb: 24 }
  const worker = new Worker(new URL('./file-worker.js', import.meta.url), { workerData, resourceLimits })
  const [done] = (await once(worker, 'message')) as unknown[]
  return done as [number, FileReading][]
}

/**
 * Reads the files, in their order. The passes of `lone` reports, which nothing will be compared with, need only be
 * counted. That leaves little to send between threads, so several can share the work.
 */
export async function readLocalFiles(files: LocalFile[], config: LogOptions, lone: boolean): Promise<FileReading[]> {
  const sizes = files.map(({ path }) => statSync(path, { throwIfNoEntry: false })?.size ?? 0)
  const condensing = lone && files.every(({ path }) => isNamedAsReport(path))
  const worthwhile = condensing ? Math.floor(sizes.reduce((sum, size) => sum + size, 0) / BYTES_PER_THREAD) : 0
  const threads = Math.min(worthwhile, files.length, availableParallelism(), MOST_THREADS)
  const workers = threads > 1 ? threads : Number(sizes.some(size => size > LONG_LOG_BYTES))
  const queue = { files, config, condensing, next: new Int32Array(new SharedArrayBuffer(4)) }
  const done = await Promise.all(
    workers > 0 ? Array.from({ length: workers }, () => drainInWorker(queue)) : [drain(queue)]
  )
  return done
    .flat()
    .sort(([a], [b]) => a - b)
    .map(([, reading]) => reading)
}
