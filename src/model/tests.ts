import type { PackedPasses } from './packed-passes.ts'

export interface Location {
  file: string
  line: number
}

/** A place that a failure passed through: a further failed check, or a caller of the code that failed. */
export interface Place extends Location {
  isCaller?: boolean
}

/** `cut-off` is a test in flight when its job was stopped from outside. */
export const FAILURE_KINDS = ['failure', 'crash', 'timeout', 'cut-off', 'unexpected-pass', 'not-started'] as const
export type FailureKind = (typeof FAILURE_KINDS)[number]

export interface Stall {
  /** How long nothing had advanced when the end came. */
  idleMs: number
  /** How long the entry, test or step had run by then. */
  elapsedMs: number
}

/** A line of a step's output that may say why it failed. */
export interface Lead {
  /** As printed, with credentials masked. */
  line: string
  /** The line with those that complete it, joined into one. */
  headline: string
  /** The line with those around it. */
  excerpt: string
  location?: Location
}

export interface Failure {
  kind: FailureKind
  /** The lines that say what went wrong, without their location. Empty if the tool printed none. */
  message: string
  /** Further lines that must agree before another failure can excuse this one. They do not split a finding. */
  context?: string
  /** The message and context before they were clipped, if they were. Credentials are masked. It is never stored. */
  whole?: { message: string; context: string }
  /** A hash of the values that were masked as credentials. It is never stored, since a weak one could be guessed from it. */
  credentials?: string
  /** In a digest, it stands for `whole` and `credentials`. It is empty if they are lost, so that nothing equals it. */
  hash?: string
  /** How many lines the message leaves out because they repeat an earlier one. */
  repeats?: number
  /** The project's other places in the failure, after `location`. */
  trail?: Place[]
  /** It is from a digest of format 1 or 2, which holds neither `repeats` nor `trail`. */
  fromOldDigest?: boolean
  /** The lines around the failure, as printed. */
  excerpt: string
  /** For a step, the lines to show first, the likeliest first. They are never compared or stored. */
  leads?: Lead[]
  location?: Location
  /** For a step, the tests that its plain `FAIL: name` lines name. They are only shown, and never stored. */
  mentionedTests?: string[]
  /** The top frame of a crash. */
  frame?: string
  stall?: Stall
  /** The stacks of a hung process, innermost first, as `flake-triage run` took them. */
  stack?: string
  /** Whether the test passed when `flake-triage run` retried it alone. That pass clears nothing. */
  passedAlone?: boolean
  /** Whether the tool says that it failed in a fixture or a hook, before the test's own code began. */
  inSetUp?: boolean
}

/** The `name` of a test tool, or of the report format where the tool is not known. */
export type Harness = string

/** What a log shows of how a test program was started. It is the log's text, redacted and not yet checked. */
export interface Invocation {
  /** The script of the step. */
  script?: string
  /** The step's variables, each as NAME=value. */
  stepVariables?: string[]
  /** The build folder of the test driver that ran the program. */
  project?: string
  /** The program's command line, as the test driver printed it. */
  command?: string
  /** The folder that the program ran in, or that its test names are relative to. */
  folder?: string
  /** The variables that the test driver set for the program, each as NAME=value. */
  variables?: string[]
}

/** One start of a test program, or one report file. */
export interface TestSession {
  harness: Harness
  origin: 'log' | 'report'
  /** The step or report file that it was read from. */
  source: string
  /** Equal names mean the same test only within a scope, such as an entry, a report file or an interpreter. */
  scope: string
  /** The entry that holds it. An entry is a test program that a test driver runs as one of its tests. */
  entry?: string
  /** The stage of a Jenkins pipeline that ran it. Each stage may have other hardware, as each lane may. */
  stage?: string
  /** The tool that ran the entry, if it is not the usual test driver. */
  driver?: Harness
  /** Whether the tool got to its closing summary. */
  finished: boolean
  passed: boolean
  /** Whether every passing test is among the attempts. Quiet modes name only failures. */
  namesPasses: boolean
  /** The tests are repeated on purpose, so a later pass does not undo a failure. */
  repeated?: boolean
  /** Whether `flake-triage run` resumed or retried these tests, so that they stand for no further command of the script. */
  restarted?: boolean
  /** Whether `flake-triage run` saw that a script started these tests, whatever its name suggests. */
  inWrapper?: boolean
  /** The command of a script that `flake-triage run` read, and in which no work follows these tests. */
  endsScript?: string
  /** Whether it resumed these tests after their command may have cleaned up, so that a skip may hide a failure. */
  mayLackFixture?: boolean
  skipped: number
  /** Tests that were announced and never started. */
  unrun: number
  /** Whether the tool says that it stopped at a failure and left work undone, whether or not it says how much. */
  stoppedEarly?: boolean
  /** Whether its last result is a failure, for a tool whose attempts are not in order. A setting that the log does not show may have stopped it there. */
  endsAtFailure?: boolean
  /** How many more failures the tool's summary counts than its output names. */
  unnamedFailures?: number
  /** The filter that the tool says it ran under. */
  filter?: string
  /** Passes that were counted but not kept by name. */
  unnamedPasses: number
  /** The tool prints no count of its passes, so `unnamedPasses` is only a lower bound. */
  passesUncounted?: boolean
  /** The same for skips, in a report whose passes were only counted. */
  unnamedSkips?: number
  seed?: number
  /** The silence before the program's first line. */
  startupMs?: number
  invocation?: Invocation
}

export type Status = 'passed' | 'failed' | 'skipped'

/** One run of one test. A retry is a further attempt. */
export interface TestAttempt {
  /** Equal for a test in a log and in a report, which may spell its name differently. */
  key: string
  name: string
  status: Status
  durationMs: number | undefined
  /** Absent on a failed entry whose own cases say what failed. */
  failure: Failure | undefined
  session: TestSession
  /** False for an entry beside its cases in a log, and for cases inside an entry of a report. */
  counted: boolean
  /** The timeout of an entry, where the log gives it. */
  limitMs?: number
  /** The passes that followed this one. They are counted or unpacked before any rule sees them. */
  laterPasses?: PackedPasses
}

export interface Totals {
  passed: number
  failed: number
  skipped: number
}

export interface TestResults {
  testAttempts: TestAttempt[]
  sessions: TestSession[]
}
