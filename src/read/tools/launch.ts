import type { ReportNames } from './written-report.ts'

/** One start of a program: all that is needed to start it again. */
export interface Program {
  argv: string[]
  cwd: string
  env: Record<string, string | undefined>
}

/** A program to start, with the files that it expects in its scratch folder, by name. */
export interface Launch extends Program {
  files?: Record<string, string>
}

/** Some tests of a program, to run in the order that they had. */
export interface Subset {
  tests: string[]
  /** The program's other tests, for a tool that can select some tests only by skipping the rest. */
  others?: string[]
  /** The shuffle seed of that order. */
  seed?: number
  /** A folder for files that hold a long selection. Without it, the tests are named on the command line. */
  scratch?: string
  /** Goes into the name of each report file, so that the first run's stays. Without it, no report is written. */
  reportSuffix?: string
  /** Whether to load no more of the suite than these tests need, as if they were named on the command line. */
  standalone?: boolean
}

/** Where a run had got to when it was cut short. */
export interface Position {
  /** The test that was running, if any was. */
  interrupted?: string
  /** The tests that had started, that one included. */
  started: string[]
  /** The failures that the output does not name. */
  unnamedFailures?: string[]
  /** The passes that the output does not name. */
  unnamedPasses?: string[]
}

/** A run that never got to its summary. */
export interface UnfinishedRun {
  /** Whether its output names each test, so that `positionIn` is not needed. */
  namesTests: boolean
  /** Whether it ended in the tear-down of a test whose result it had printed. */
  isInTearDown: boolean
  /** Undefined if the output leaves any doubt. */
  positionIn(listed: string[]): Position | undefined
}

/** Follows a tool that may print a letter for each finished test, and no name. */
export interface QuietFollower {
  read(line: string): void
  /** Oldest first. */
  unfinished(): UnfinishedRun[]
}

/** What a program's options, variables and config files ask for. */
export interface RunSettings {
  /** The report file that it writes at its end. */
  reportPath?: string
  /** Whether it orders its tests by chance or by an earlier run's results. */
  reorders?: 'by-seed' | 'by-cache'
}

/** How to recognise a tool's process, list its tests and start some of them. */
export interface Launcher {
  /** Whether these arguments start the tool. */
  recognises?(argv: string[]): boolean
  /** Text of which one piece is in every executable that is built with the tool. */
  executableMarks?: string[]
  /** The signals that make a hung process say where it is, in the order to try them before it is killed. */
  stopSignals: NodeJS.Signals[]
  /** Matches the frame of a test's own function, as `function at file:line`. Further out are only the tool's. */
  testFrame?: RegExp
  /** Whether it prints its closing summary even when a test kills it. */
  summarisesCrash?: boolean
  /** Whether a listing has the order of a shuffled run. */
  listsShuffled: boolean
  /** For a tool that runs a set-up before each group of tests: the name of a test's group. */
  groupOf?: (test: string) => string
  /** The option that makes it print each test as it goes. */
  verboseOption?: string
  /** Ways to list the tests that the program would run. The first that gives any is used. */
  list(program: Program, scratch: string, seed?: number): Launch[]
  readList(stdout: string, program: Program): string[]
  /** `listing` is what a listing printed, or empty if there is none. */
  readSettings?(listing: string, program: Program): RunSettings
  /** For a tool that writes no report when it is cut short. */
  reportNames?: ReportNames
  select(program: Program, subset: Subset): Launch
  /** The same program, bound to the order of a seed if there is one. */
  withSeed(program: Program, seed: number | undefined): Program
  /** The same program, with the suffix in the name of each report file. */
  withReportSuffix(program: Program, suffix: string, scratch: string): Launch
  /** Variables that bind the tool to a seed when a script starts it. */
  seedVariables?(seed: number): Record<string, string>
  /** The frames of each thread, innermost first, in what the tool printed as it was stopped in this test. */
  readStacks?(lines: string[], test?: string): string[][]
  /** For a tool whose lines cannot be told from those of another copy beside it: the tests that these frames may be in. */
  testsOnStack?(frames: string[], listed: string[]): string[]
  /** The key that the tool's console reader gives a test, where that is not its name. */
  keyOf?: (test: string) => string
  followQuiet?(): QuietFollower
}

/** One test program of a tool that runs others. */
export interface Entry {
  name: string
  program: Program
  /** False if `program` may lack a variable that the tool sets, or its folder is relative to an unknown one. */
  exact: boolean
  limitMs?: number
  /** The entry that cleans up after it, as that of a fixture does. */
  cleanedUpBy?: string
  /** Whether another entry waits for it to end. */
  isAwaited?: boolean
  /** Output that matches one of these fails the entry, whatever its exit code. */
  failsOn?: RegExp[]
}

/** The places where a runner may keep files about its last run. */
export interface RunnerFiles {
  /** By these it orders the entries of its next run. */
  order: string[]
  /** These hold the output of every entry. */
  log: string[]
}

/** How to ask a tool that runs other programs what it starts. */
export interface EntryLister {
  recognises(argv: string[]): boolean
  verboseOption: string
  list(runner: Program, scratch: string): Launch
  /** Whether it prints the output of an entry that fails. */
  showsFailures(runner: Program): boolean
  /** Whether a listing would replace the files of a run that is under way. */
  listingDisturbs(runner: Program): boolean
  readList(stdout: string, runner: Program): Entry[]
  filesOf(runner: Program): RunnerFiles
}

/** `out/report.xml` with the suffix `resumed-1` is `out/report.resumed-1.xml`. */
export const withSuffix = (path: string, suffix: string): string => path.replace(/(\.\w+)?$/, `.${suffix}$1`)
