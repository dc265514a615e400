import type { Readable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Program } from '../read/tools/launch.ts'
import type { Log } from './log.ts'
import { start } from './processes/start.ts'
import type { ProcessTree } from './processes/tree.ts'
import { RetryClues } from './retry/clues.ts'
import { Stalls, type Stop, type WatchOptions } from './stalls.ts'
import type { Supervisor } from './supervisor.ts'
import { Watcher } from './watcher.ts'
import type { Suite } from './suite.ts'

/** The exit code after a stop, as timeout(1) gives. */
export const STOPPED_CODE = 124
const TICK_MS = 100
/** A script's first programs may live for a few milliseconds, so at the start the tree is scanned without pause. */
const EAGER_MS = 300
const LEAST_SCAN_GAP_MS = 50
/** Scanning may take one part in this many of a processor's time. */
const SCAN_SHARE = 100
/** How long to go on reading after the command's end, if a process that it left behind holds its output open. */
const DRAIN_MS = 2000

/** One start of a program, watched to its end. */
export interface Watched {
  program: Program
  exitCode: number
  watcher: Watcher
  tree: ProcessTree
  stops: Stop[]
  /** The suite that the program is a launch of, if that is known. */
  known?: Suite
}

/** The program, and each one that it was seen to start. */
export const programsStartedIn = ({ program, tree }: Watched): Program[] => [
  program,
  ...tree.history.flatMap(({ origin }) => origin?.program ?? [])
]

/** Scans the tree often, so that it is known how a program was started when it crashes. Returns a way to stop. */
function keepScanning(tree: ProcessTree): () => void {
  const startedAt = performance.now()
  let timer: NodeJS.Timeout | undefined
  const scan = (): void => {
    const scanAt = performance.now()
    tree.scan()
    const gapMs = Math.min(1000, Math.max(LEAST_SCAN_GAP_MS, (performance.now() - scanAt) * SCAN_SHARE))
    timer = setTimeout(scan, scanAt - startedAt < EAGER_MS ? 1 : gapMs)
  }
  if (tree.table.isCheap) scan()
  return () => clearTimeout(timer)
}

async function drain(outputs: Readable[], log: Log): Promise<void> {
  const isOpen = (): boolean => outputs.some(output => !output.readableEnded && !output.destroyed)
  for (let waitedMs = 0; isOpen() && waitedMs < DRAIN_MS; waitedMs += log.isBlocked ? 0 : 2) await sleep(2)
  for (const output of outputs) output.destroy()
  log.flush()
}

/** Starts a program and watches it to its end. */
export async function watch(program: Program, supervisor: Supervisor, options: WatchOptions = {}): Promise<Watched> {
  const { isFirst, failsOn } = options
  const { log, cancel } = supervisor
  const tree = supervisor.newTree()
  const watcher = new Watcher(supervisor.mayRetry ? new RetryClues() : undefined, failsOn)
  const started = await start(program, tree, { stdin: isFirst ? 'inherit' : 'ignore', merged: log.merged })
  const stopScanning = keepScanning(tree)
  log.follow(started.outputs, watcher, endsMidLine => {
    watcher.chunks++
    if (endsMidLine) watcher.partialLines++
    watcher.noticeSessions(() => tree.table.isCheap && tree.scan())
  })

  const stalls = new Stalls(program, watcher, tree, supervisor, options)
  const lookBeforeCancelling = (): Promise<void> => stalls.lookBeforeCancelling()
  if (log.passesThrough) supervisor.beforeCancelling.add(lookBeforeCancelling)
  let handling: Promise<void> | undefined
  let giveUp: (exitCode: number) => void = () => undefined
  let tickAt = performance.now()
  const ticker = setInterval(() => {
    // Time for which the command was held back, or this process did not run, says nothing of the command.
    stalls.advance(log.isBlocked ? 0 : Math.min(performance.now() - tickAt, 5 * TICK_MS))
    tickAt = performance.now()
    if (cancel.aborted) return void supervisor.cancelled().then(() => giveUp(STOPPED_CODE))
    handling ??= supervisor
      .attempt(() => stalls.handle())
      .finally(() => {
        handling = undefined
        if (supervisor.stuck) giveUp(STOPPED_CODE)
      })
  }, TICK_MS)

  const exitCode = await Promise.race([started.exitCode, new Promise<number>(resolve => (giveUp = resolve))])
  clearInterval(ticker)
  supervisor.beforeCancelling.delete(lookBeforeCancelling)
  stalls.finish()
  await Promise.all([handling, supervisor.cancelled()])
  stopScanning()
  started.child.unref()
  await drain(started.outputs, log)
  if (!cancel.aborted) await stalls.explainWatch()
  if (watcher.failedOn) log.aside(`That output matches ${String(watcher.failedOn)}, which fails its entry.`)
  const isHang = stalls.stops.length > 0 || (stalls.hasWoken && exitCode === 0)
  const code = isHang ? STOPPED_CODE : exitCode || Number(watcher.failedOn !== undefined)
  watcher.close(code)
  return { program, exitCode: code, watcher, tree, stops: stalls.stops }
}
