import type { DeclaredJob, Run, Step, Target } from './run.ts'
import type { Failure, TestResults } from './tests.ts'
import type { LoggedStep } from './logged-step.ts'

export interface Traits {
  architecture?: string
  computeUnits?: string
  driver?: string
  os?: string
  pool?: string
}

export interface Host {
  /** The node behind a pod if the log names one, else the runner's name. */
  name: string
  /** A throw-away machine, whose name says nothing about the next one. */
  anonymous: boolean
  traits: Traits
}

/** Causes that are the fault of machines or services. `infrastructure` is one of a project's own signatures. */
export const OUTAGES = [
  'rate-limit',
  'network',
  'disk-full',
  'memory',
  'container',
  'runner-lost',
  'no-runner',
  'no-gpu',
  'setup-timeout',
  'infrastructure'
] as const
export type OutageKind = (typeof OUTAGES)[number]

export const isOutage = (kind: string): boolean => (OUTAGES as readonly string[]).includes(kind)

/** `limit` is a step or job timeout; `step` a failed step of no known kind; `unread` a failure with no evidence. */
export const CAUSES = [...OUTAGES, 'limit', 'build', 'step', 'cancelled', 'fail-fast', 'unread'] as const
export type CauseKind = (typeof CAUSES)[number]

/** Why a job is red, apart from its tests. */
export interface Cause {
  kind: CauseKind
  /** Set if `concurrency` cancelled the job to make way for a newer run. */
  forNewerRun?: boolean
  step: string
  failure: Failure
}

/** What a project's test script says that it selected its tests by. A digest does not keep it. */
export interface TestSelection {
  gpuFamily?: string
  /** Set if the job ran only every nth entry of its test driver, from `index` on. */
  entryShard?: { index: number; count: number }
}

/** One real run of one job on one host, with all that was read of it. */
export interface Execution extends TestResults {
  id: number
  job: string
  lane: string
  /** The real name of a base job that was matched to a job with another name. `job` and `lane` are then that job's. */
  matchedFrom?: string
  attempt: number
  url: string
  green: boolean
  startedAt: number
  completedAt: number
  steps: Step[]
  host: Host
  tools: Record<string, string>
  logRead: boolean
  /** Some of its test results could not be read, so there may be failures that `testAttempts` lacks. */
  incomplete: boolean
  causes: Cause[]
  /** What its log shows of each step. Absent if the log was not read, and in a digest of format 1. */
  loggedSteps?: LoggedStep[]
  /** Its log stops before the end of the job. */
  logCut?: boolean
  /**
   * The build variants that its steps ask for, each with the position of the first step that does. Absent if the log was
   * not read, and in a digest of format 1 or 2.
   */
  variants?: Record<string, number>
  /** The titles of the steps whose test tool was told that it may run no test. A digest does not keep them. */
  stepsAllowingNoTests?: string[]
  /** It is from a digest of format 1 or 2, which holds less than is needed to excuse some failures. */
  fromOldDigest?: boolean
  /** The merge of a pull request with its base that the job checked out. */
  mergeCommit?: string
  /** The commit that it first checked out from each repository, by `owner/name`. */
  checkouts?: Record<string, string>
  reproduce?: string
  gpuLabel?: string
  selection?: TestSelection
}

export interface SkippedJob {
  name: string
  skippedAt: number
}

export interface RunEvidence<R extends Run = Run> {
  run: R
  /** Oldest first. */
  executions: Execution[]
  /** The jobs that GitHub skipped in their last attempt. */
  skippedJobs?: SkippedJob[]
  /** Its jobs could not be listed, so it may have shown anything. */
  unlisted?: boolean
  /** Stands for the configured harnesses that its logs were read with, if there were any. */
  harnessesHash?: string
}

export interface Gap {
  /** What could not be read. */
  what: string
  why: string
}

export interface Evidence extends RunEvidence<Target> {
  /** Newest first. The first `baselineRuns` are the base; older ones only date a breakage and give a test its past. */
  base: RunEvidence[]
  baselineRuns: number
  gaps: Gap[]
  skippedArtifacts: string[]
  /** The names of other jobs that were still queued or running. */
  pendingJobs?: string[]
  /** The names of all other jobs that are not green in their latest attempt, roll-ups and ignored jobs included. */
  redJobs?: string[]
  /** The result that the `needs` input gives for each job, by the job's id in the workflow file. */
  needs?: Record<string, string>
  /** The jobs of the workflow file that `needs` refers to, if that was read. */
  declaredJobs?: DeclaredJob[]
  /** If another workflow calls the triage's own, what GitHub puts before the names of its jobs, such as `CI / `. */
  callerPrefix?: string
  /** The jobs of the workflow file in the run's commit, if it was needed to tell what skipped work would have done. */
  plannedJobs?: DeclaredJob[]
  /** Why there is no usable base, and which input would give one. */
  baseNote?: string
  /** The newest base run that is newer than this run, if one was read. It shows whether the base has been fixed since. */
  mended?: RunEvidence
  /** The lines that places in the base's failures have in this run's source, by `movedLineKey`. */
  movedLines?: Map<string, number>
  /** The keys of failed tests that can skip themselves, and whose program passed without naming or counting its tests. */
  silentSkips?: Set<string>
}
