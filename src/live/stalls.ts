import { duration, list } from '../model/phrases.ts'
import { toolNamed, TOOLS, traitsOf } from '../tools/index.ts'
import type { Program } from '../tools/launch.ts'
import type { Tool } from '../tools/tool.ts'
import { endProcesses } from './processes/end.ts'
import type { ProcessTree } from './processes/tree.ts'
import { Progress, type Clock } from './progress.ts'
import { describeProcess, takeStacks } from './stacks/take.ts'
import type { Supervisor } from './supervisor.ts'
import { targetOf, type Target } from './target.ts'
import type { Watcher } from './watcher.ts'

/** A debugger may take as long as the stall itself, within these bounds. */
const HELPER_MS = { least: 7000, most: 60_000 }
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
}

export interface WatchOptions {
  /** Whether it is the first run of the user's command, which alone reads standard input. */
  isFirst?: boolean
  /** The time limit of the entry that the program was taken out of. A stall that long is stopped in any case. */
  limitMs?: number
}

const subjectOf = ({ test, entry }: Clock): string =>
  test && entry ? `${test} in ${entry}` : (test ?? entry ?? 'The command')

const verboseOptionOf = ({ name, launcher, entries }: Tool, given: string[]): string[] => {
  const option = (launcher ?? entries)?.verboseOption
  return option && !given.includes(option.split(' ')[0] ?? '') ? [`${option} to ${name}`] : []
}

/** Looks into each stall of one running command, and stops it if that was asked for. */
export class Stalls {
  readonly stops: Stop[] = []
  private readonly progress: Progress
  private readonly finished = new AbortController()
  private runningMs = 0
  private mayNeedExplaining: boolean

  constructor(
    private readonly program: Program,
    private readonly watcher: Watcher,
    private readonly tree: ProcessTree,
    private readonly supervisor: Supervisor,
    private readonly options: WatchOptions
  ) {
    this.mayNeedExplaining = options.isFirst ?? false
    this.progress = new Progress(watcher)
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
    const { dumpAfterMs } = limits
    const stallMs = Math.min(limits.stallMs ?? Infinity, this.options.limitMs ?? Infinity)
    if (this.runningMs >= Math.min(stallMs / 2, EXPLAIN_AFTER_MS)) await this.explainWatch()
    for (const clock of this.progress.clocks) {
      if (clock.idleMs < stallMs && (clock.dumped || clock.idleMs < dumpAfterMs)) continue
      this.progress.catchUp(() => log.flush())
      const target = await targetOf(clock, this.program, this.tree, this.supervisor.cancel)
      // Without its process, a test in flight may be one that crashed long ago, so all output must have ceased too.
      const idleMs = target.isCertain ? clock.idleMs : Math.min(clock.idleMs, this.progress.whole.silentMs)
      if (idleMs >= stallMs) await this.stop(clock, target)
      else if (idleMs >= dumpAfterMs && !clock.dumped) await this.dump(clock, target)
    }
  }

  /** Says once that only output is watched, if the command is to be stopped on a stall and shows no test. */
  async explainWatch(): Promise<void> {
    const { limits, log } = this.supervisor
    if (!this.mayNeedExplaining || limits.stallMs === undefined) return
    this.mayNeedExplaining = false
    if (this.progress.whole.silentMs > 0) this.progress.catchUp(() => log.flush())
    const { output } = this.watcher
    const entries = output.inFlight().flatMap(({ inner }) => inner ?? [])
    const showsTests = [output, ...entries].some(
      shown =>
        shown.inFlight().some(({ inner }) => !inner) ||
        shown.testAttempts.some(({ status, session }) => status === 'passed' && !traitsOf(session).runsPrograms)
    )
    if (showsTests) return
    const seen = TOOLS.filter(tool => output.sessions.some(({ harness }) => toolNamed(harness) === tool))
    const given = this.tree.history.flatMap(({ argv }) => argv)
    const options = (seen.length > 0 ? seen : TOOLS).flatMap(tool => verboseOptionOf(tool, given))
    const advice = options.length > 0 ? ` To watch each test, add ${list(options).replace(' and ', ' or ')}.` : ''
    await log.lineEnd()
    log.aside(
      `The command has shown no single test so far, so --stall watches its output: it is stopped after ${duration(limits.stallMs)} without any.${advice}`
    )
  }

  private stacksOf(clock: Clock, { processes }: Target): Promise<string[]> {
    const limitMs = Math.min(HELPER_MS.most, Math.max(HELPER_MS.least, clock.idleMs))
    return takeStacks(this.tree, processes, limitMs, AbortSignal.any([this.supervisor.cancel, this.finished.signal]))
  }

  private async dump(clock: Clock, target: Target): Promise<void> {
    const { test, entry, idleMs } = clock
    const note = `${subjectOf(clock)} has made no progress for ${duration(idleMs)}. It is left running.`
    clock.dumped = true
    const stack = await this.stacksOf(clock, target)
    if (this.finished.signal.aborted && !stack.some(line => line.includes('#0 '))) return
    await this.supervisor.log.lineEnd()
    this.supervisor.log.aside(note, { kind: 'stalled', entry, test, idleMs }, stack)
  }

  private async stop(clock: Clock, target: Target): Promise<void> {
    const { supervisor, watcher, tree } = this
    const { log, patience } = supervisor
    const { test, entry, idleMs } = clock
    const note = `${subjectOf(clock)} has made no progress for ${duration(idleMs)}, so it is stopped.`
    const stack = await this.stacksOf(clock, target)
    await log.lineEnd()
    this.progress.advance(0)
    // It may have woken while its stack was taken.
    if (clock.idleMs < idleMs || !this.progress.clocks.includes(clock)) return
    if (this.finished.signal.aborted || supervisor.cancel.aborted) return
    const id = supervisor.nextId()
    log.mark({ kind: 'stalled', id, entry, test, idleMs }, { note, stack })
    log.mark({ kind: 'stopped', id })
    const sessionsFrom = watcher.output.sessions.length - Number(watcher.output.sessions.at(-1)?.finished === false)
    this.stops.push({
      ...target,
      id,
      test,
      entry,
      sessionsFrom,
      runningMs: this.runningMs,
      lastWords: watcher.listen()
    })
    supervisor.stops++
    const signals = target.tool?.launcher.stopSignals ?? ['SIGTERM']
    const survivors = await endProcesses(tree, target.processes, signals, patience)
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
