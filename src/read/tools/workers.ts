import type { Launcher, Program } from './launch.ts'

/** Where a worker was when it was stopped. */
export interface WorkerHang {
  /** The tests that were running, as the tool's console names them. */
  tests: string[]
  /** The frames of each thread, innermost first. */
  threads: string[][]
  /** The tool's own name for the worker. */
  worker?: string
  /** The name of the failure that the console shows in place of the tests, such as that of their package. */
  standIn?: string
  /** Whether a test was in one of its subtests. The later ones can be neither listed nor run by themselves. */
  inSubtest?: boolean
}

/** Reads all that is printed after one worker is stopped. */
export interface LastWordsReader {
  read(line: string): void
  /** What is known so far. */
  hang(): WorkerHang
}

/** What was seen of a worker from outside, just before it was stopped. */
export interface WorkerThreads {
  /** Empty if no debugger answered. */
  frames: string[][]
  /** As the system keeps them, cut to 15 bytes. */
  names: string[]
}

/** What an `inspection` gives while a test runs. */
export interface InspectedTest {
  file: string
  /** The titles of its suites, and then its own. */
  titles: string[]
  project?: string
  /** A stack trace of the call that declared it. */
  declaration?: string
}

/**
 * For a tool whose tests run in processes that it starts, or on several threads. Its output does not show which test
 * has hung, so the worker is asked. Only the worker is stopped, which lets the tool go on and write its reports.
 */
export interface Workers {
  isWorker(argv: string[], parentArgv: string[]): boolean
  /** The signals that make a hung worker say where it is, in the order to try them before it is killed. */
  stopSignals: NodeJS.Signals[]
  /** Whether a worker handles the first of those signals only until it has run its last test. */
  handlesSignalWhileBusy?: boolean
  /** For a tool that may give a hung test to a new worker: the signal that makes the tool sum up and end. */
  endSignal?: NodeJS.Signals
  /** As that of a `Launcher`. */
  testFrame?: RegExp
  /** For a worker that says where it is as it is stopped. */
  readLastWords?(worker: Program): LastWordsReader
  /** For a worker that does not: which of the tests with no result yet, in their order, its threads are running. */
  testsOn?(threads: WorkerThreads, unfinished: string[]): string[]
  /** The frame of that test's own function. */
  frameOf?(threads: WorkerThreads, test: string): string | undefined
  /** For a tool on Node.js. */
  inspection?: {
    /** JavaScript that gives an `InspectedTest` in the context in which one runs. */
    expression: string
    /** The test's name on the console, with its file relative to the tool's folder. */
    nameOf(test: InspectedTest): string
  }
  /** The key that the tool's console reader gives a test, where that is not its name. */
  keyOf?: (test: string) => string
  /** How to run what a hang or a crash has left. Its `recognises` tells the process that starts the workers. */
  launcher?: Launcher
  /** A command of the tool, made to name the tests that pass or skip. Any other command stays as it is. */
  withNames?(program: Program): Program
  /** That process's program, cut down to the part of the suite that ends with this test. */
  narrow?(program: Program, test: string): Program | undefined
}
