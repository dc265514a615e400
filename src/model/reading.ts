import type { Cause, TestSelection, Traits } from './execution.ts'
import type { Failure, Stall, TestResults } from './tests.ts'
import type { OtherOutput } from './logged-step.ts'

/** How a step's output ends. `open` means that the output stops and the runner does not say how it ended. */
export type Ending = 'ok' | 'open' | 'failed' | 'timeout' | 'cancelled' | 'runner-lost'

/** The part of a log that one step wrote. */
export interface StepOutput extends TestResults {
  title: string
  startedAt?: number
  endedAt?: number
  ending: Ending
  exitCode?: number
  /** The outage that ended it, if a signature matches. */
  outage?: Omit<Cause, 'step'>
  buildError?: Failure
  /** What failed besides its tests: a build that stopped, or trouble after the last result. */
  otherFailure?: Failure
  /** The lines that best say what went wrong, if it did not end well. */
  errorLines?: Failure
  stall?: Stall
  otherOutput: OtherOutput
  script?: string[]
  shell?: string
  /** The build variants that its script and variables ask for. */
  variants?: string[]
  /** Whether its test tool was told that it may run no test. */
  allowsNoTests?: boolean
  /** If its ending is `open`, whether a sign of failure follows its last test tool. */
  failsAfterTests?: boolean
}

export interface Facts {
  runner?: string
  node?: string
  traits: Traits
  tools: Record<string, string>
  reproduce?: string
  /** The label by which the job's test script picked the tests for its GPU. */
  gpuLabel?: string
  selection?: TestSelection
  /** The merge of a pull request with its base that the job checked out. */
  mergeCommit?: string
  /** The commit that it first checked out from each repository, by `owner/name`. */
  checkouts?: Record<string, string>
  artifactIds: number[]
}

export interface LogReading extends Facts {
  sections: StepOutput[]
  /** `cut` is a runner's log that stops before the job's end; `plain` has no runner's marks at all. */
  shape: 'whole' | 'cut' | 'plain'
}

export interface ReportReading extends TestResults {
  path: string
  /** Whether the file is cut short. Only its complete cases are then among the test attempts. */
  cut: boolean
}

/** A line that gives a fact. The pattern is anchored at the line's start, and a test checks it against the example. */
export interface FactRow {
  pattern: RegExp
  note(facts: Facts, value: string, other: string): void
  example: string
}
