import { once } from 'node:events'
import { statSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { DEFAULT_CONFIG } from '../model/config.ts'
import { condense } from '../reports/condense.ts'
import type { LocalFile } from '../sources/local-files.ts'
import { readLocalFile, type FileReading } from './local-file.ts'

/** Files to read, and the index of the next one, which all threads share. */
export interface Queue {
  files: LocalFile[]
  next: Int32Array
}

/** A thread takes as long to start and warm up as reading this much does. */
const BYTES_PER_THREAD = 12 * 2 ** 20
const MOST_THREADS = 4

/** Reads files from the queue until it is empty. */
export async function drain({ files, next }: Queue): Promise<[number, FileReading][]> {
  const done: [number, FileReading][] = []
  for (let index, file; (file = files[(index = Atomics.add(next, 0, 1))]);) {
    const reading = await readLocalFile(file, DEFAULT_CONFIG)
    done.push([index, { ...reading, reports: reading.reports.map(condense) }])
  }
  return done
}

async function drainInWorker(workerData: Queue): ReturnType<typeof drain> {
  const { Worker } = await import('node:worker_threads')
  const resourceLimits = { maxYoungGenerationSizeMb: 24 }
  const worker = new Worker(new URL('./report-worker.js', import.meta.url), { workerData, resourceLimits })
  const [done] = (await once(worker, 'message')) as unknown[]
  return done as [number, FileReading][]
}

/** Reads reports that nothing will be compared with. Their passes need only be counted, so threads can share the work cheaply. */
export async function readLoneReports(files: LocalFile[]): Promise<FileReading[]> {
  const bytes = files.reduce((sum, { path }) => sum + (statSync(path, { throwIfNoEntry: false })?.size ?? 0), 0)
  const threads = Math.min(Math.floor(bytes / BYTES_PER_THREAD), files.length, availableParallelism(), MOST_THREADS)
  const queue = { files, next: new Int32Array(new SharedArrayBuffer(4)) }
  const done = await Promise.all(
    threads > 1 ? Array.from({ length: threads }, () => drainInWorker(queue)) : [drain(queue)]
  )
  return done
    .flat()
    .sort(([a], [b]) => a - b)
    .map(([, reading]) => reading)
}
