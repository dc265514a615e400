import type { Harness } from '../model/tests.ts'
import type { Output, RunningTest } from '../read/console/output.ts'
import { isMonitorLine } from '../read/console/tail.ts'
import type { Watcher } from './watcher.ts'

/** How long one entry, or the command as a whole, has gone without progress. */
export class Clock {
  /** Since a test started, ended or raised a counter. With no test in flight, it equals `silentMs`. */
  idleMs = 0
  /** Since any output but that of a monitor or a keep-alive loop. */
  silentMs = 0
  /** The tests in flight. */
  running: RunningTest[] = []
  /** Whether its state has been written since its last progress, and whether a debugger has attached. */
  dumped = false
  attached = false
  readonly startedAt = performance.now()
  /** The time limit of the entry, if its runner has printed it. */
  limitMs: number | undefined
  private state = ''
  private lines = 0
  private testFrom = 0
  private counterAt: string | undefined

  constructor(readonly entry?: string) {}

  get test(): string | undefined {
    return this.running.length === 1 ? this.running[0]?.name : undefined
  }

  get harness(): Harness | undefined {
    return this.running[0]?.session.harness
  }

  advance(output: Output, running: RunningTest[], printedDots: boolean, elapsedMs: number): void {
    const { tail, sessions, testAttempts } = output
    const state = [sessions.length, testAttempts.length, ...running.map(({ name }) => name)].join('\n')
    const moved = state !== this.state
    const printed = tail.count !== this.lines
    const spoke = moved || printedDots || (printed && !tail.since(this.lines).every(isMonitorLine))
    if (moved) [this.testFrom, this.counterAt] = [tail.count, undefined]
    const counterAt = printed && !moved ? (tail.lastProgress(this.testFrom) ?? this.counterAt) : this.counterAt
    const progressed = running.length > 0 ? moved || counterAt !== this.counterAt : spoke
    Object.assign(this, { state, running, counterAt, lines: tail.count })
    this.silentMs = spoke ? 0 : this.silentMs + elapsedMs
    this.idleMs = progressed ? 0 : this.idleMs + elapsedMs
    if (progressed) this.dumped = this.attached = false
  }

  restart(): void {
    Object.assign(this, { idleMs: 0, silentMs: 0, dumped: false, attached: false })
  }
}

/** Keeps a clock for each entry in flight, and one for the command as a whole. */
export class Progress {
  readonly whole = new Clock()
  private entries = new Map<Output, Clock>()
  private partialLines = 0

  constructor(private readonly watcher: Watcher) {}

  /** The clocks that can stall by themselves. */
  get clocks(): Clock[] {
    return this.entries.size > 0 ? [...this.entries.values()] : [this.whole]
  }

  advance(elapsedMs: number): void {
    const { output, partialLines } = this.watcher
    const running = output.inFlight()
    const cases = running.filter(({ inner }) => !inner)
    this.whole.advance(output, cases, partialLines !== this.partialLines, elapsedMs)
    this.partialLines = partialLines
    const entries = new Map<Output, Clock>()
    for (const { name, inner, limitMs } of running) {
      if (!inner) continue
      const clock = this.entries.get(inner) ?? new Clock(name)
      clock.limitMs = limitMs
      clock.advance(inner, inner.inFlight(), false, elapsedMs)
      entries.set(inner, clock)
    }
    this.entries = entries
  }

  /** Runs `readOldText`, which may bring a test's name to light, without taking that for progress. */
  catchUp(readOldText: () => void): void {
    const { idleMs, silentMs, dumped, attached } = this.whole
    readOldText()
    this.advance(0)
    Object.assign(this.whole, { idleMs, silentMs, dumped, attached })
  }
}
