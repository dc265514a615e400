import type { Invocation } from '../../model/tests.ts'

/** A shell variable. As a word of a command, it stands for something that the log does not show. */
export interface Variable {
  variable: string
}

export type Word = string | Variable

/** Stands for a test program whose path is not known. */
export const TEST_BINARY: Variable = { variable: 'TEST_BINARY' }

/** A command as plain words. Tools never quote: `advice/shell-line.ts` does that for all of them. */
export interface TestCommand {
  words: Word[]
  /** The folder to run it in, where the tool knows better than the log. */
  folder?: string
  /** Variables to set. A list is a value in parts, and undefined leaves out a variable that the job had set. */
  variables?: Record<string, string | Word[] | undefined>
  /** Variables that would change which tests run, such as those of a shard. */
  unset?: string[]
  /**
   * For a tool that exits 0 when no test matches: a line that it prints only when a test ran. A finding's `command`
   * fails if that line is missing. awk reads the pattern, so it is a constant with no `\d`, `\s`, `\b`, `{n}` or `(?`.
   */
  ranMark?: RegExp
}

/** A command whose every word the log shows. */
export interface LoggedCommand extends TestCommand {
  words: string[]
}

/** A failed test to run again. */
export interface Selection {
  test: string
  /** Tests to run before it in the same process, the nearest first. */
  suspects: string[]
  /** The shuffle seed of the failure. */
  seed?: number
  /** How the job started the tool, if the log shows that and `isStartedBy` accepts it. */
  started?: LoggedCommand
  /** What the log shows of the start, unchecked. */
  invocation?: Invocation
}

/** A block of text for the user to paste. */
export interface Offer {
  title: string
  language: string
  text: string
  note?: string
}

export interface Commands {
  /** Runs just the selection, and fails if that runs nothing. Undefined if the tool cannot be trusted to do so. */
  select(selection: Selection): TestCommand | undefined
  /** The variables that give the tool one shard of its tests. */
  shardVariables?: string[]
  /** How to leave the tests out of a run. Tests that hang must not be started at all. */
  exclude?(tests: string[], hang: boolean): Offer
  /** Whether leaving a test out that way leaves out another too, because the tool cannot match a whole name. */
  excludesToo?(test: string, other: string): boolean
  /** Whether a command of a step's script, or of a test driver, starts this tool. */
  isStartedBy?(words: string[]): boolean
  /** Variables that run just the selection, for when the program can only be started through a test driver. */
  selectByVariables?(selection: Selection): Omit<TestCommand, 'words'>
  /** Runs the job's tests once more in the order of the failure. Only tools that `isolate` can search have it. */
  replay?(selection: Selection & { started: LoggedCommand }): TestCommand
  /** For a test driver: the program of one of its entries, from what the driver printed. */
  entryProgram?(invocation: Invocation): LoggedCommand | undefined
  /** Whether a name stands for a whole suite, because the case that failed is not known. */
  isWholeSuite?(test: string): boolean
}

const SCRIPT = /\.(?:sh|bash|py|pl|rb|[cm]?js|bat|cmd|ps1)$/i
const SYSTEM_PROGRAM =
  /^(?:\/usr)?\/s?bin\/|[\\/](?:\w{0,2}sh|env|sudo|cmake|cmd|powershell|python[\d.]*|perl|ruby|node|configure)(?:\.exe)?$/i

/** Whether a command starts a program that the project built, and not a script or a program of the system. */
export const startsBuiltProgram = ([program = '']: string[]): boolean =>
  /[\\/]/.test(program) && !SCRIPT.test(program) && !SYSTEM_PROGRAM.test(program)

/** The options that `wanted` matches, each with its value, whether that follows `=` or is the next word. */
export const valuedOptions = (words: string[], wanted: RegExp): string[] =>
  words.flatMap((word, index) => {
    if (!wanted.test(word.split('=')[0] ?? '')) return []
    return word.includes('=') ? [word] : words.slice(index, index + 2)
  })
