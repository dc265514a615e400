import type { OutageKind } from './execution.ts'
import type { FailureKind } from './tests.ts'

/** A failure as a config file records it, with all that a triage compares. */
export interface RecordedFailure {
  message: string
  context?: string
  /** Absent for an ordinary failure. */
  kind?: FailureKind
  /** As `file:line`. */
  at?: string
  /** Its further places, each as `at file:line` or, for a caller, `from file:line`. */
  trail?: string[]
  frame?: string
  repeats?: number
  /** It came several times and never differed, so not even a measurement may. */
  steady?: boolean
  /** Stands for the whole text, if that was clipped or held a credential. */
  hash?: string
}

export interface KnownIssue {
  test?: string
  lane?: string
  message?: string
  /** If given, only a failure that is the same as one of these is excused. */
  failures?: RecordedFailure[]
  ticket: string
  /** The last day that the entry counts, as YYYY-MM-DD in UTC. */
  expiry: string
}

export interface Signature {
  cause: OutageKind
  pattern: RegExp
}

/** The lines of a project's own test harness. A pattern's first group is the test's name. */
export interface HarnessPatterns {
  /** The `harness` of its tests, which starts with `CONFIGURED`. */
  name: string
  start?: RegExp
  pass: RegExp
  fail: RegExp
  skip?: RegExp
  /** Its closing line. The named groups `total` and `failed` are counts of tests. */
  end?: RegExp
}

/** It keeps the name of a configured harness apart from that of any built-in tool. */
export const CONFIGURED = 'config:'

/** The kinds of a harness's lines. A line that fits several patterns is of the first kind. */
export const HARNESS_LINES = ['fail', 'skip', 'pass', 'start', 'end'] as const

export interface Thresholds {
  slowPace: number
  healthyPace: number
  hangFactor: number
  flakeProbability: number
}

export interface Config {
  knownIssues: KnownIssue[]
  signatures: Signature[]
  harnesses: HarnessPatterns[]
  hostPatterns: RegExp[]
  ignoredJobs: string[]
  thresholds: Thresholds
  /** In place of `LIMITS.namedPasses`. Commands that count passes set it; the config file cannot. */
  namedPasses?: number
}

export const DEFAULT_CONFIG: Config = {
  knownIssues: [],
  signatures: [],
  harnesses: [],
  hostPatterns: [],
  ignoredJobs: [],
  thresholds: { slowPace: 2, healthyPace: 1.5, hangFactor: 10, flakeProbability: 0.01 }
}

/** What to collect of a run. */
export interface Scope {
  /** Globs of artifact names; none means small ones that look like test results. */
  artifacts: string[]
  logs: 'failed' | 'all'
  baselineRuns: number
  baselineWorkflows: string[]
  /** `owner/name`, if base runs come from another repository. */
  baselineRepository?: string
  digests: boolean
}
