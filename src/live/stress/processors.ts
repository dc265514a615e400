import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { Worker } from 'node:worker_threads'
import which from 'which'
import type { Program } from '../../read/tools/launch.ts'
import { UserError } from '../../text/errors.ts'

/** With more busy threads than cores, each thread of a test is often interrupted. */
const THREADS_PER_CORE = 2
const MOST_THREADS = 256
const SPIN = `const { workerData: busy } = require('node:worker_threads')
for (;;) if (Atomics.load(busy, 0) === 0) Atomics.wait(busy, 0, 0)`

const busy = new Int32Array(new SharedArrayBuffer(4))
let spinners: Promise<unknown> | undefined

/** They are threads of this process, so none can be left behind. */
async function startSpinner(): Promise<void> {
  const worker = new Worker(SPIN, { eval: true, workerData: busy, execArgv: [] })
  await once(worker, 'online')
  worker.unref()
}

/** Does the work while every core is kept busy. */
export async function underLoad<T>(work: () => Promise<T>): Promise<T> {
  const length = Math.min(MOST_THREADS, THREADS_PER_CORE * availableParallelism())
  await (spinners ??= Promise.all(Array.from({ length }, startSpinner)))
  Atomics.store(busy, 0, 1)
  Atomics.notify(busy, 0)
  try {
    return await work()
  } finally {
    Atomics.store(busy, 0, 0)
  }
}

export const canUseOneCore = (): boolean =>
  process.platform === 'linux' && which.sync('taskset', { nothrow: true }) !== null

export function onOneCore(program: Program): Program {
  if (!canUseOneCore()) throw new UserError('--one-core needs Linux, with taskset on the PATH.')
  // A container may be barred from core 0.
  const core = /^Cpus_allowed_list:\s*(\d+)/m.exec(readFileSync('/proc/self/status', 'utf8'))?.[1] ?? '0'
  return { ...program, argv: ['taskset', '-c', core, ...program.argv] }
}
