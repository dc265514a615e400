import { refusePast } from '../model/errors.ts'
import { LIMITS } from '../model/limits.ts'
import { redact } from '../model/secrets.ts'
import type {
  TestSession,
  Failure,
  FailureKind,
  Harness,
  Stall,
  Status,
  TestResults,
  TestAttempt
} from '../model/tests.ts'
import { detach, msBetween, type Stamp } from './lines.ts'
import { Tail } from './tail.ts'
import { FailureSigns } from './failure-signs.ts'

/** How a step or an entry ended. An entry is a test program that another tool runs as one of its tests. */
export interface OutputEnd {
  /** The kind of failure that a test in flight gets. Undefined if the step or entry ended well. */
  kind: FailureKind | undefined
  stamp: Stamp
  elapsedMs: number | undefined
  reason?: string
}

/** A test that has started and has no result yet. */
export interface RunningTest {
  name: string
  session: TestSession
  /** The output of an entry, in which a case of its own may be running. */
  inner?: Output
}

export interface ConsoleReader {
  /**
   * Returns true if the line is this tool's. No other reader sees it then, and it is not searched for other signs of
   * failure, so a reader must not claim what follows its summary or comes from another program.
   */
  read(text: string, stamp: Stamp): boolean
  /** Called when the output ends, to record what is still open. */
  close(end: OutputEnd): void
  /** True while the reader needs only lines that match its format's `opens`, so that other lines can be skipped. */
  readonly idle?: boolean
  /** The tests that have started and have no result yet. A tool that names a test only at its end has none. */
  inFlight?(): RunningTest[]
}

export interface ConsoleFormat {
  /** Matches the start of a line that shows the tool is running. It takes no flags, lookbehind or backreference. */
  opens: RegExp
  open(output: Output): ConsoleReader
}

export interface ConsoleFormats {
  tools: readonly ConsoleFormat[]
  opensAny: RegExp
  /** The formats that may appear in the output of an entry. */
  inEntries: ConsoleFormats
}

export const consoleFormats = (tools: readonly ConsoleFormat[], inEntries?: ConsoleFormats): ConsoleFormats => ({
  tools,
  opensAny: new RegExp(`^(?:${tools.map(({ opens }) => opens.source).join('|')})`),
  get inEntries() {
    return inEntries ?? this
  }
})

export type ResultSource = Pick<TestSession, 'origin' | 'source' | 'entry'>

/** A cheap hash of a few characters, which rules out most names before the slower lookup of the whole name. */
const cheapHash = (name: string): number =>
  (name.length << 21) ^
  (name.charCodeAt(name.length - 1) << 14) ^
  (name.charCodeAt(name.length - 2) << 7) ^
  name.charCodeAt(name.length >> 1)

/** Counts the results that one log has kept so far, so that limits can bound its memory. */
export class KeptResults {
  passes = 0
  failures = 0
  sessions = 0
  private readonly failedNames = new Set<string>()
  private readonly failedHashes = new Set<number>()

  constructor(readonly namedPasses: number = LIMITS.namedPasses) {}

  noteFailure(name: string): void {
    this.failedNames.add(name)
    this.failedHashes.add(cheapHash(name))
  }

  hasFailed(name: string): boolean {
    return this.failedHashes.has(cheapHash(name)) && this.failedNames.has(name)
  }
}

export function newSession(harness: Harness, { origin, source, entry }: ResultSource): TestSession {
  const scope = entry === undefined ? source : `${source}\n${entry}`
  const counts = { skipped: 0, unrun: 0, unnamedPasses: 0 }
  return { harness, origin, source, scope, entry, finished: false, passed: false, namesPasses: true, ...counts }
}

/** The output of one step or one entry. It hands each line to the readers of the tools that it has seen. */
export class Output implements TestResults {
  testAttempts: TestAttempt[] = []
  readonly sessions: TestSession[] = []
  readonly tail = new Tail()
  readonly signs = new FailureSigns()
  /** The position in the tail after the last line that a tool claimed. */
  testsEndAt = 0
  /** Whether a test is running. A compiler error that it prints is then no build error. */
  inTest = false
  private readonly readers: ConsoleReader[] = []
  private readonly opened: ConsoleFormat[] = []

  constructor(
    readonly place: ResultSource,
    readonly kept: KeptResults,
    readonly formats: ConsoleFormats
  ) {}

  read(text: string, stamp: Stamp): boolean {
    this.tail.add(text, stamp)
    const claimed = this.offer(text, stamp)
    if (claimed) this.testsEndAt = this.tail.count
    else if (!this.inTest) this.signs.read(text)
    return claimed
  }

  private offer(text: string, stamp: Stamp): boolean {
    for (const reader of this.readers) if (reader.read(text, stamp)) return true
    if (!this.formats.opensAny.test(text)) return false
    const tool = this.formats.tools.find(format => format.opens.test(text) && !this.opened.includes(format))
    if (!tool) return false
    const reader = tool.open(this)
    this.opened.push(tool)
    this.readers.unshift(reader)
    return reader.read(text, stamp)
  }

  /** The tests that are running now. Those that have finished are in `testAttempts`. */
  inFlight(): RunningTest[] {
    return this.readers.flatMap(reader => reader.inFlight?.() ?? [])
  }

  close(end: OutputEnd): void {
    for (const reader of this.readers) reader.close(end)
  }

  begin(harness: Harness): TestSession {
    refusePast(LIMITS.sessionsPerLog, ++this.kept.sessions, 'starts of a test program')
    const session = newSession(harness, this.place)
    this.sessions.push(session)
    return session
  }

  record(
    session: TestSession,
    name: string,
    status: Status,
    durationMs?: number,
    failure?: Failure,
    keyOf?: (name: string) => string
  ): TestAttempt | undefined {
    const { kept } = this
    this.inTest = false
    if (status === 'skipped') session.skipped++
    if (status === 'failed') {
      refusePast(LIMITS.failuresPerLog, ++kept.failures, 'failures')
    } else if (++kept.passes > kept.namedPasses && !kept.hasFailed(name)) {
      session.namesPasses = false
      if (status === 'passed') session.unnamedPasses++
      return undefined
    }
    const keptName = detach(name)
    const key = keyOf ? keyOf(keptName) : keptName
    if (status === 'failed') kept.noteFailure(keptName)
    const shown = status === 'failed' ? redact(keptName) : keptName
    const attempt: TestAttempt = { key: key, name: shown, status, durationMs, failure, session, counted: true }
    this.testAttempts.push(attempt)
    return attempt
  }

  /** How long there had been no progress at `end`. Without timestamps, it is the time not spent in finished tests. */
  stall(end: OutputEnd, progressAt = this.tail.lastProgress() ?? ''): Stall | undefined {
    const { elapsedMs } = end
    if (elapsedMs === undefined) return undefined
    const busyMs = this.testAttempts.reduce(
      (sum, attempt) => sum + (attempt.counted ? (attempt.durationMs ?? 0) : 0),
      0
    )
    const unaccountedMs = Math.max(0, elapsedMs - busyMs)
    const idleMs = msBetween(progressAt, end.stamp) ?? unaccountedMs
    // Buffered output all arrives at the end, so its timestamps hide the wait. The entry's duration still shows it.
    const buffered = this.place.entry !== undefined && idleMs < 1000 && unaccountedMs * 2 >= elapsedMs
    return { idleMs: buffered ? unaccountedMs : idleMs, elapsedMs }
  }
}
