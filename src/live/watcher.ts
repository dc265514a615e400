import type { TestSession } from '../model/tests.ts'
import { KeptResults, Output } from '../read/console/output.ts'
import { IN_STEPS } from '../read/tools/consoles.ts'
import { TOOLS } from '../read/tools/index.ts'
import type { QuietFollower } from '../read/tools/launch.ts'
import type { LastWordsReader } from '../read/tools/workers.ts'
import type { Tool } from '../read/tools/tool.ts'
import type { RetryClues } from './retry/clues.ts'
import type { Stamp } from '../read/console/stamps.ts'

/** Enough for the stacks of a hundred threads. */
const LAST_WORDS_LINES = 4000

const newOutput = (): Output => new Output({ origin: 'log', source: '' }, new KeptResults(), IN_STEPS)

/** Reads one command's output as it comes, with the readers of a triage. */
export class Watcher {
  output = newOutput()
  /** Whether the output went past a limit of the readers, so that earlier results are lost. */
  overflowed = false
  /** How many chunks of output have come. */
  chunks = 0
  /** How many chunks have stopped within a line, as the dots of a quiet tool do. */
  partialLines = 0
  readonly followers = new Map<Tool, QuietFollower>()
  /** When each start of a test program was noticed, which helps to find its process. */
  readonly noticedAt = new WeakMap<TestSession, number>()
  /** They get every line from the stop of their worker on. */
  readonly lastWordsReaders: LastWordsReader[] = []
  /** The first of `failsOn` that a line has matched. */
  failedOn: RegExp | undefined
  private lastWords: string[][] = []

  /** It looks for `clues` only if the command may be retried. */
  constructor(
    readonly clues?: RetryClues,
    private readonly failsOn?: RegExp[]
  ) {
    for (const tool of TOOLS) if (tool.launcher?.followQuiet) this.followers.set(tool, tool.launcher.followQuiet())
  }

  /** Whether a test is in flight, by itself or in an entry. */
  get showsRunningTest(): boolean {
    return this.output.inFlight().some(({ inner }) => !inner || inner.inFlight().length > 0)
  }

  read(text: string, stamp: Stamp): void {
    for (const lines of this.lastWords) if (lines.length < LAST_WORDS_LINES) lines.push(text)
    for (const reader of this.lastWordsReaders) reader.read(text)
    this.clues?.read(text)
    this.failedOn ??= this.failsOn?.find(pattern => pattern.test(text))
    for (const follower of this.followers.values()) follower.read(text)
    try {
      this.output.read(text, stamp)
    } catch {
      this.overflowed = true
      this.output = newOutput()
    }
  }

  /** Returns a list that fills with the lines that follow. */
  listen(): string[] {
    const lines: string[] = []
    this.lastWords = [...this.lastWords.filter(({ length }) => length < LAST_WORDS_LINES), lines]
    return lines
  }

  /** Calls back if a test program has started since the last call, and then notes the time. */
  noticeSessions(beforeNoting: () => void): void {
    const fresh: TestSession[] = []
    for (const { sessions } of [this.output, ...this.output.inFlight().flatMap(({ inner }) => inner ?? [])])
      for (let at = sessions.length - 1, session; (session = sessions[at]) && !this.noticedAt.has(session); at--)
        fresh.push(session)
    if (fresh.length > 0) beforeNoting()
    for (const session of fresh) this.noticedAt.set(session, performance.now())
  }

  /** A test that is still in flight has ended its program, whatever the command's exit code says. */
  close(exitCode: number): void {
    try {
      const endedWell = exitCode === 0 && this.output.inFlight().length === 0
      this.output.close({ kind: endedWell ? undefined : 'crash', stamp: '', elapsedMs: undefined })
    } catch {
      this.overflowed = true
    }
  }
}
