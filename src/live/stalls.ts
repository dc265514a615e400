import { setTimeout as sleep } from 'node:timers/promises'
import pLimit from 'p-limit'
import { duration, list } from '../text/phrases.ts'
import type { Program } from '../read/tools/launch.ts'
import { HeldOutput } from './held-output.ts'
import { KnownLimits } from './known-limits.ts'
import { endProcesses } from './processes/end.ts'
import type { Member, ProcessTree } from './processes/tree.ts'
import { Progress, type Clock } from './progress.ts'
import { describeProcess, takeStacks, type TakenStacks } from './stacks/take.ts'
import type { Supervisor } from './supervisor.ts'
import { eachProcessOf, targetOf, type Target } from './target.ts'
import { showsTests, verboseAdvice } from './verbose-advice.ts'
import type { Watcher } from './watcher.ts'
import { hangsAgain, inspect, stoppedWorker, type StoppedWorker } from './workers/examine.ts'

/** A debugger may take as long as the stall itself, within these bounds. */
const HELPER_MS = { least: 7000, most: 60_000 }
/** How long all the debuggers may take when the step is cancelled. */
const CANCELLED_MS = 3000
/** How many processes have a debugger on them at once. */
const MOST_AT_ONCE = 4
/** How long a tool may take to report that a worker has died. */
const REPORT_MS = 300
/** By then, a command that names its tests has usually named one. */
const EXPLAIN_AFTER_MS = 60_000

/** A stall that was stopped. */
export interface Stop extends Target {
  id: number
  test?: string
  entry?: string
  /** The position among the output's sessions from which the stopped one may stand. */
  sessionsFrom: number
  /** How long the command had been running. */
  runningMs: number
  /** What was printed after the stop. */
  lastWords: string[]
  worker?: StoppedWorker
}

export interface WatchOptions {
  /** Whether it is the first run of the user's command, which alone reads standard input. */
  isFirst?: boolean
  /** The time limit of the entry that the program was taken out of. A stall that long is stopped in any case. */
  limitMs?: number
  /** The output that fails that entry. */
  failsOn?: RegExp[]
}

/** A process, or several that belong together, as they were before their stop. */
interface Examined {
  target: Target
  stack: string[]
  worker?: StoppedWorker
}

const subjectOf = ({ test, entry }: Pick<Clock, 'test' | 'entry'>): string =>
  test && entry ? `${test} in ${entry}` : (test ?? entry ?? 'The command')

const idleNote = (clock: Pick<Clock, 'test' | 'entry' | 'idleMs'>): string =>
  `${subjectOf(clock)} has made no progress for ${duration(clock.idleMs)}`

/** Looks into each stall of one running command, and stops it if that was asked for. */
export class Stalls {
  readonly stops: Stop[] = []
  /** Whether a test that had stalled went on while a debugger attached, so that there was nothing left to stop. */
  hasWoken = false
  private readonly progress: Progress
  private readonly heldOutput: HeldOutput
  private readonly knownLimits: KnownLimits
  private readonly finished = new AbortController()
  private runningMs = 0
  private mayNeedExplaining: boolean
  private toldOfHeldOutput = false
  private readonly unwanted: AbortSignal

  constructor(
    private readonly program: Program,
    private readonly watcher: Watcher,
    private readonly tree: ProcessTree,
    private readonly supervisor: Supervisor,
    private readonly options: WatchOptions
  ) {
    this.mayNeedExplaining = options.isFirst ?? false
    this.progress = new Progress(watcher)
    this.heldOutput = new HeldOutput(tree, watcher)
    this.unwanted = AbortSignal.any([supervisor.cancel, this.finished.signal])
    this.knownLimits = new KnownLimits(tree, this.unwanted)
  }

  advance(elapsedMs: number): void {
    this.runningMs += elapsedMs
    this.progress.advance(elapsedMs)
  }

  /** The command has ended, so a debugger that is still at work is no longer needed. */
  finish(): void {
    this.finished.abort()
  }

  async handle(): Promise<void> {
    const { limits, log } = this.supervisor
    const { dumpAfterMs, attachesEarly } = limits
    const stallMs = Math.min(limits.stallMs ?? Infinity, this.options.limitMs ?? Infinity)
    if (this.runningMs >= Math.min(stallMs / 2, EXPLAIN_AFTER_MS)) await this.explainWatch()
    this.heldOutput.sample(Math.min(stallMs, dumpAfterMs, 8000) / 8)
    for (const clock of this.progress.clocks) {
      const isDue = (): boolean => clock.idleMs >= stallMs || (clock.idleMs >= dumpAfterMs && !clock.dumped)
      const isLost = async (): Promise<boolean> =>
        !clock.attached && (await this.knownLimits.areAboutToEnd(clock, dumpAfterMs))
      if (!isDue() && !(await isLost())) continue
      this.progress.catchUp(() => log.flush())
      const target = await targetOf(clock, this.program, this.tree, this.supervisor.cancel)
      await this.allowForHeldOutput(clock, target)
      // Without its process, a test in flight may be one that crashed long ago, so all output must have ceased too.
      const idleMs = target.isCertain ? clock.idleMs : Math.min(clock.idleMs, this.progress.whole.silentMs)
      if (idleMs >= stallMs) await this.stop(clock, target)
      else if (await isLost()) await this.dump(clock, target, 'as a time limit is about to end it')
      else if (idleMs >= dumpAfterMs && !clock.dumped)
        await this.dump(clock, target, attachesEarly ? 'as --dump-after asks' : undefined)
    }
  }

  /** Says once that only output is watched, if the command is to be stopped on a stall and shows no test. */
  async explainWatch(): Promise<void> {
    const { limits, log } = this.supervisor
    if (!this.mayNeedExplaining || limits.stallMs === undefined) return
    this.mayNeedExplaining = false
    if (this.progress.whole.silentMs > 0) this.progress.catchUp(() => log.flush())
    if (showsTests(this.watcher.output)) return
    await log.lineEnd()
    log.aside(
      `The command has shown no single test so far, so --stall watches its output: it is stopped after ${duration(limits.stallMs)} without any. ${verboseAdvice(this.watcher.output, this.tree)}`.trim()
    )
  }

  /** A cancelled test is lost anyway, so a debugger shows where the one that has been idle longest stands. */
  async lookBeforeCancelling(): Promise<void> {
    const { log } = this.supervisor
    const timeIsUp = AbortSignal.timeout(CANCELLED_MS)
    this.progress.catchUp(() => log.flush())
    const [clock = this.progress.whole] = this.progress.clocks.toSorted((a, b) => b.idleMs - a.idleMs)
    const { test, entry, idleMs } = clock
    const note = `The step is cancelled, so a debugger attaches. ${idleNote(clock)}.`
    const { processes } = await targetOf(clock, this.program, this.tree, timeIsUp)
    if (this.tree.alive.length === 0) return
    const { lines: stack } = await takeStacks(this.tree, processes, CANCELLED_MS, timeIsUp, true)
    log.aside(note, { kind: 'stalled', entry, test, idleMs }, stack)
  }

  /** Sets the clock back to the last output that did not get here, or to the start of a program that printed none. */
  private async allowForHeldOutput(clock: Clock, { processes, tool, workersOf }: Target): Promise<void> {
    const { log } = this.supervisor
    this.heldOutput.sample(0)
    const heldMs = this.heldOutput.silentMs(processes)
    const seenAt = (tool ?? workersOf) && this.tree.table.isCheap ? (processes ?? []).map(member => member.seenAt) : []
    const wasHeld = heldMs < clock.idleMs
    clock.idleMs = Math.min(clock.idleMs, heldMs, performance.now() - Math.max(...seenAt))
    if (!wasHeld || this.toldOfHeldOutput) return
    this.toldOfHeldOutput = true
    await log.lineEnd()
    log.aside(
      'The tests print more than gets here, so they are not stalled. To watch each test, let their output through unbuffered, as with python -u.'
    )
  }

  private stacksOf(
    clock: Clock,
    { processes }: Target,
    mayAttach: boolean,
    inspected?: Map<Member, string[][]>
  ): Promise<TakenStacks> {
    const limitMs = Math.min(HELPER_MS.most, Math.max(HELPER_MS.least, clock.idleMs))
    return takeStacks(this.tree, processes, limitMs, this.unwanted, mayAttach, inspected)
  }

  /** Writes the state of a test and leaves it running. A debugger attaches only if there is a reason to. */
  private async dump(clock: Clock, target: Target, whyAttach: string | undefined): Promise<void> {
    const { log } = this.supervisor
    const { test, entry, idleMs } = clock
    const sequel = whyAttach
      ? `A debugger attaches, ${whyAttach}. That can interrupt a system call, and so make a healthy test fail.`
      : 'It is left running. For its full stack, give --stall or --dump-after.'
    Object.assign(clock, { dumped: true, attached: whyAttach !== undefined })
    await log.lineEnd()
    log.aside(`${idleNote(clock)}. ${sequel}`)
    const { lines: stack } = await this.stacksOf(clock, target, whyAttach !== undefined)
    if (this.unwanted.aborted && !stack.some(line => line.includes('#0 '))) return
    await log.lineEnd()
    log.aside(undefined, { kind: 'stalled', entry, test, idleMs }, stack)
  }

  /** Looks into a process that is about to be stopped. */
  private async examine(clock: Clock, target: Target): Promise<Examined> {
    const { workersOf, processes: [member] = [] } = target
    const inspected = workersOf && member && (await inspect(workersOf, member, this.tree, this.supervisor.cancel))
    const { lines, threads } = await this.stacksOf(clock, target, true, inspected?.frames)
    const worker = inspected && stoppedWorker(workersOf, member, this.tree, threads, inspected.tests)
    return { target, stack: lines, worker }
  }

  private async stop(clock: Clock, whole: Target): Promise<void> {
    const { supervisor, watcher, tree } = this
    const { log, patience } = supervisor
    const targets = eachProcessOf(whole, clock)
    const { entry, idleMs } = clock
    // The output does not show which of several processes runs the test that is in flight.
    const test = targets.length > 1 ? undefined : clock.test
    const idle = idleNote({ test, entry, idleMs })
    // An inspector has one port for all. It wakes no test, and the lines that it prints are no progress.
    const isInspected = whole.workersOf?.workers.inspection !== undefined
    const examined = await pLimit(isInspected ? 1 : MOST_AT_ONCE).map(targets, target => this.examine(clock, target))
    await log.lineEnd()
    this.progress.advance(0)
    if (supervisor.cancel.aborted) return
    supervisor.stops++
    // A debugger interrupts some waits, so a test that goes on now has still hung. A stop would hit the next test.
    const wentOn = clock.idleMs < idleMs || !this.progress.clocks.includes(clock) || this.finished.signal.aborted
    if (wentOn && !isInspected) {
      const id = supervisor.nextId()
      const note = `${idle}. It went on as a debugger attached, and still counts as a hang.`
      log.mark({ kind: 'stalled', id, entry, test, idleMs }, { note, stack: examined.flatMap(({ stack }) => stack) })
      log.mark({ kind: 'woke', id })
      this.hasWoken = true
      return
    }
    const sessionsFrom = watcher.output.sessions.length - Number(watcher.output.sessions.at(-1)?.finished === false)
    const earlierWorkers = this.stops.flatMap(({ worker }) => worker ?? [])
    const survivors: Member[] = []
    for (const { target, stack, worker } of examined) {
      const id = supervisor.nextId()
      const stopped = worker || targets.length > 1 ? `process ${target.processes?.[0]?.pid}` : 'it'
      log.mark({ kind: 'stalled', id, entry, test, idleMs }, { note: `${idle}, so ${stopped} is stopped.`, stack })
      log.mark({ kind: 'stopped', id })
      const { runningMs } = this
      this.stops.push({ ...target, id, test, entry, sessionsFrom, runningMs, lastWords: watcher.listen(), worker })
      if (worker?.lastWords) watcher.lastWordsReaders.push(worker.lastWords)
      const signals = (target.tool?.launcher ?? target.workersOf?.workers)?.stopSignals ?? ['SIGTERM']
      survivors.push(...(await endProcesses(tree, target.processes, signals, patience)))
      if (worker?.lastWords) await sleep(REPORT_MS)
    }
    for (const { worker } of examined) {
      const { parent } = worker?.member ?? {}
      const signal = worker?.tool.workers.endSignal
      if (!signal || !parent || !hangsAgain(worker, earlierWorkers)) continue
      tree.signal([parent], signal)
      // It would wait for the new worker, which has begun the same test.
      await sleep(REPORT_MS)
      const workers = tree.scan().filter(member => member.parent === parent)
      survivors.push(...(await endProcesses(tree, workers, [], patience)))
      break
    }
    // What comes next gets the full time, even if the stopped test still seems to be in flight.
    for (const stalled of [clock, this.progress.whole]) stalled.restart()
    if (survivors.length === 0) return
    supervisor.stuck = true
    await endProcesses(tree, undefined, [], { ...patience, killMs: patience.graceMs })
    log.aside(
      `${list(survivors.map(describeProcess))} cannot be killed, and is left. It is probably stuck in a driver, so no more tests are started on this host.`
    )
  }
}
