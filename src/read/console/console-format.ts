import type { FailureKind, Stall, TestSession } from '../../model/tests.ts'
import { startingWithAny } from '../../text/any-of.ts'
import type { Shortcut } from './shortcut.ts'
import type { Stamp } from './stamps.ts'

/** What a tool's reader offers. `Output` is the class that calls the readers; output.ts gives these types with it filled in. */

/** How a step or an entry ended. An entry is a test program that another tool runs as one of its tests. */
export interface OutputEnd {
  /** The kind of failure that a test in flight gets. Undefined if the step or entry ended well. */
  kind: FailureKind | undefined
  stamp: Stamp
  elapsedMs: number | undefined
  reason?: string
  /** How long the output had stood still, where its timestamps do not show it. */
  stall?: Stall
  /**
   * True if the end of the output is known to be missing, as when a driver truncated it. A test with no result is then
   * not failed.
   */
  cut?: boolean
}

/** A test that has started and has no result yet. */
export interface RunningTest<Output> {
  name: string
  session: TestSession
  /** The output of an entry, in which a case of its own may be running. */
  inner?: Output
  /** The time limit of an entry, if its runner has printed it. */
  limitMs?: number
}

export interface ConsoleReader<Output> {
  /**
   * Returns true if the line is this tool's. No other reader sees it then, and it is not searched for other signs of
   * failure, so a reader must not claim what follows its summary or comes from another program.
   */
  read(text: string, stamp: Stamp): boolean
  /** Called when the output ends, to record what is still open. */
  close(end: OutputEnd): void
  /** True while the reader needs only lines that match its format's `opens`, so that other lines can be skipped. */
  readonly idle?: boolean
  /**
   * A faster way to read the next lines, if they are of the usual kind. `read` must return true for every line that the
   * shortcut takes.
   */
  shortcut?(): Shortcut | undefined
  /** The tests that have started and have no result yet. A tool that names a test only at its end has none. */
  inFlight?(): RunningTest<Output>[]
}

export interface ConsoleFormat<Output> {
  /** Matches the start of a line that shows the tool is running. It takes no flags or backreference. */
  opens: RegExp
  open(output: Output): ConsoleReader<Output>
}

export interface ConsoleFormats<Output> {
  tools: readonly ConsoleFormat<Output>[]
  opensAny: RegExp
  /** The formats that may appear in the output of an entry. */
  inEntries: ConsoleFormats<Output>
  /** The reader of the project's own harnesses, if it has any. It is offered every line that no tool takes. */
  openConfigured?: (output: Output) => ConsoleReader<Output>
}

export const consoleFormats = <Output>(
  tools: readonly ConsoleFormat<Output>[],
  inEntries?: ConsoleFormats<Output>
): ConsoleFormats<Output> => ({
  tools,
  opensAny: startingWithAny(tools.map(({ opens }) => opens)),
  get inEntries() {
    return inEntries ?? this
  }
})
