import type { RecordedFailure } from './config.ts'
import type { Gap, Traits } from './execution.ts'
import type { FailureKind, Harness, Location, Totals } from './tests.ts'
import type { SuspectCommit } from './commits.ts'

/** From best to worst. */
export const OUTCOMES = ['passed', 'excused', 'rerun-needed', 'blocking'] as const
export type Outcome = (typeof OUTCOMES)[number]

/** What each verdict makes of the run while its subject still fails, in the order that findings are listed. */
export const VERDICTS = {
  regression: 'blocking',
  'order-dependent': 'blocking',
  hang: 'blocking',
  'over-budget': 'blocking',
  environment: 'blocking',
  unconfirmed: 'blocking',
  flaky: 'rerun-needed',
  'slow-runner': 'rerun-needed',
  infrastructure: 'rerun-needed',
  'rate-limit': 'rerun-needed',
  preexisting: 'excused',
  'known-issue': 'excused'
} as const satisfies Record<string, Outcome>
export type Verdict = keyof typeof VERDICTS

/** The verdicts that put the fault on a machine or a service, and not on a test. */
export const OF_MACHINES: readonly Verdict[] = ['rate-limit', 'infrastructure', 'slow-runner']

export const severity = (outcome: Outcome): number => OUTCOMES.indexOf(outcome)

/** How a subject fared in one execution of its job. */
export interface Sighting {
  /** The `id` of an item of the report's `executions`. */
  id: number
  attempt: number
  host: string
  /** `retried` failed and then passed in the same execution. */
  result: 'failed' | 'passed' | 'retried' | 'slow' | 'not-run' | 'unread'
}

/** Where a project's own file of exclusions can leave a test out, and nothing else with it. */
export interface Exclusion {
  gpu: string
  /** Absent if the log does not show it. */
  os?: string
  /** The categories of tests that must go on running there. */
  categories: string[]
}

/** What the blocks that set a test aside are made from. */
export interface QuarantineFacts {
  /** Its failures, for a known issue. Empty if they cannot be told from another failure. */
  failures: RecordedFailure[]
  exclusion?: Exclusion
  /** Why no exclusion is offered for it. */
  objection?: string
}

/** For a subject after the first: what its finding gives for the first. */
export interface SubjectDetails {
  nextStep: string
  clues: string[]
  message: string
  /** Absent, as the stack is, once the report holds some 2 MB of them. */
  excerpt?: string
  url: string
  stack?: string
  ticket?: string
  past?: Past
}

/** A test in a job, or the job itself. */
export interface Subject {
  job: string
  /** Null for a finding about the job itself. */
  test: string | null
  /** False once the test has passed, or the job has got past the cause. */
  stillFailing: boolean
  /** Set for a flake that the base has never shown. */
  isNew?: boolean
  /** Why this subject has the verdict. Text from logs and reports stands between backticks. */
  reason: string
  executions: Sighting[]
  harness?: Harness
  /** The entry that holds the test: a test program that a test driver ran. */
  entry?: string
  /** The tool that ran the entry, if it is not the usual test driver. */
  driver?: Harness
  /** True for an entry that holds many cases, when the log does not name the case that failed. */
  isSuite?: boolean
  /** True if no tool gave a result for the test, which only a line such as `FAIL: name` names. The verdict is its step's. */
  isOnlyMentioned?: boolean
  /** Where it failed, as the build machine spelt the path. */
  location?: Location
  /** One shell line that runs just this test, and fails if it runs nothing. */
  command?: string
  /** The line that is shown in its place, if that differs. It needs flake-triage, and stops a hang too. */
  shortCommand?: string
  /** Set for a test that a quarantine is offered for. */
  quarantine?: QuarantineFacts
  /** Set for the subjects after the first, up to 10,000 in a report. */
  details?: SubjectDetails
}

/** How a test or host fared on the base branch. Runs that did not show the test are in no count. */
export interface Past {
  failedRuns: number
  runs: number
  /** The day of the oldest run counted, as YYYY-MM-DD. */
  since: string
  /** The 95% Wilson interval of the failure rate, from 0 to 1. */
  low: number
  high: number
  /** One mark per run counted, oldest first: true where the test failed. */
  trend: boolean[]
}

/** Failures with one verdict and one fingerprint. */
export interface Finding {
  verdict: Verdict
  /** Why, in a sentence with the numbers. Text from logs and reports stands between backticks. */
  reason: string
  nextStep: string
  /** What a person would notice besides. */
  clues: string[]
  /** The hosts that it went wrong on. */
  hosts: string[]
  /** Tests that probably pollute this one, when test order separates failures from passes. */
  suspects: string[]
  subjects: Subject[]
  /** The worst that it makes of the run: `passed` if no subject still fails. */
  outcome: Outcome
  /** Whether the change's author should look at it. */
  yours: boolean
  /** A flake that the base has never shown. */
  isNew: boolean
  fingerprint: string
  kind: FailureKind
  /** One line that says why: the likeliest cause, joined to the lines that complete it. */
  message: string
  excerpt: string
  /** The job that the excerpt is from. */
  url: string
  /** The shuffle seed of that failure. */
  seed?: number
  /** The command that the job's own log gives to reproduce it. */
  reproduce?: string
  /** One shell line that runs just this failure, and fails if it runs nothing. */
  command?: string
  /** The stacks of a hang, innermost first. */
  stack?: string
  /** For a finding that stands only for work which an excused failure kept from running: that work, such as `12 tests`. */
  untested?: string
  /** The flake-triage command that the next step names, ready to paste. */
  nextCommand?: string
  /** For a faulty host: a note to paste for whoever runs the machines, as plain text. */
  fleetNote?: string
  /** The address of the open ticket of its test, build or host. That excuses nothing. */
  ticket?: string
  /** Other pull requests that fail in the same way, oldest first. They never excuse it. */
  alsoIn?: { pull: number; runId: number }[]
  /** For a broken base, a new flake or a submodule bump: the commits that may have caused it, the likeliest first. */
  suspectCommits?: SuspectCommit[]
  /** The line that finds the commit for certain, and the repository in whose clone to run it. */
  bisect?: { repository: string; command: string }
  past?: Past
}

export interface ExecutionSummary {
  id: number
  job: string
  lane: string
  attempt: number
  host: string
  traits: Traits
  green: boolean
  /** ISO 8601; empty for local files that carry no times. */
  startedAt: string
  durationMs: number
  url: string
  /** How many times as long its tests took as the same tests elsewhere. */
  pace?: number
  /** The GPU label that the project's test runner picked. */
  gpuLabel?: string
}

export interface RunSummary {
  /** 0 for local files. */
  id: number
  repository: string
  workflow: string
  url: string
  sha: string
  attempts: number
  jobs: number
  /** Jobs that were still queued or running, and so were left out. */
  pendingJobs: number
  /** Set if a newer run has taken this one's place: its pull request has a newer head, or `concurrency` cancelled it. */
  superseded?: boolean
  baseBranch: string
  baseRuns: number
}

/** The result of one triage. Later versions of schema 1 may add fields. */
export interface Report {
  schemaVersion: 1
  outcome: Outcome
  /** The day of the triage, as YYYY-MM-DD in UTC. */
  date: string
  run: RunSummary
  /** Worst first. */
  findings: Finding[]
  /** Distinct tests read, by their last result. A report counts its own cases. */
  totals: Totals
  gaps: Gap[]
  /** Stale known issues, skipped artifacts, and lanes that the base runs but this run did not. */
  notes: string[]
  executions: ExecutionSummary[]
}
