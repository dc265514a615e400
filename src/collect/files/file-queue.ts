import { once } from 'node:events'
import { statSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import type { LogOptions } from '../../read/logs/log-reader.ts'
import type { LocalFile } from './local-files.ts'
import { isNamedAsReport } from './local-names.ts'
import type { ReadOptions } from './file-reader.ts'
import { readLocalFile, type FileReading } from './local-file.ts'
import { sumOf } from '../../model/collections.ts'

export interface Queue {
  files: LocalFile[]
  options: ReadOptions
  /** The index of the next file, which all threads share. */
  next: Int32Array
}

type Receiver = (index: number, reading: FileReading) => void

/** Another thread is worth starting only if each thread gets this much XML. */
const BYTES_PER_THREAD = 12 * 2 ** 20
const MOST_THREADS = 4

/** Reads files from the queue until it is empty. Each result is sent back at once, so that a worker keeps none. */
export async function drain({ files, options, next }: Queue, receive: Receiver): Promise<void> {
  for (;;) {
    const index = Atomics.add(next, 0, 1)
    const file = files[index]
    if (!file) return
    receive(index, await readLocalFile(file, options))
  }
}

/** Starts a thread that drains the queue too. It runs even while this thread is busy. */
async function drainInWorker(workerData: Queue, receive: Receiver): Promise<void> {
  const { Worker } = process.getBuiltinModule('node:worker_threads')
  const resourceLimits = { maxYoungGenerationSizeMb: 24 }
  const worker = new Worker(new URL('./file-worker.js', import.meta.url), { workerData, resourceLimits })
  worker.on('message', ([index, reading]: Parameters<Receiver>) => receive(index, reading))
  // Node.js delivers every message before this event, and an error in the worker rejects the promise.
  await once(worker, 'exit')
}

/** A file that cannot be looked at becomes a gap when it is read. */
function sizeOf({ path }: LocalFile): number {
  try {
    return statSync(path).size
  } catch {
    return 0
  }
}

/**
 * Reads the files, in their order. The passes of `lone` reports, which nothing will be compared with, need only be
 * counted. That leaves little to send between threads, so several can share the work.
 */
export async function readLocalFiles(files: LocalFile[], logs: LogOptions, lone: boolean): Promise<FileReading[]> {
  const sizes = files.map(sizeOf)
  // An empty file that was only found holds no log. One that was named may be a pipe, which has no size.
  const holdsNoLog = ({ path, named }: LocalFile, index: number): boolean =>
    isNamedAsReport(path) || (!named && sizes[index] === 0)
  const countsPasses = lone && files.every(holdsNoLog)
  const totalBytes = sumOf(sizes, size => size)
  const worthwhile = countsPasses ? Math.floor(totalBytes / BYTES_PER_THREAD) : 0
  const threads = Math.min(worthwhile, files.length, availableParallelism(), MOST_THREADS)
  const queue = { files, options: { logs, countsPasses }, next: new Int32Array(new SharedArrayBuffer(4)) }
  const readings: FileReading[] = []
  const receive: Receiver = (index, reading) => void (readings[index] = reading)
  const workers = Array.from({ length: Math.max(0, threads - 1) }, () => drainInWorker(queue, receive))
  await Promise.all([...workers, drain(queue, receive)])
  return readings
}
