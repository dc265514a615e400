import type { BaseView, Occurrence } from '../compare/base.ts'
import type { Observation, Observer } from '../facts/observe.ts'
import type { Paces } from '../compare/pace.ts'
import type { Config } from '../../model/config.ts'
import type { CauseKind, Evidence, Execution } from '../../model/execution.ts'
import type { Verdict } from '../../model/report.ts'
import type { Wants } from '../wants/wants.ts'

/** One thing that went wrong in one job, with all that bears on it. */
export interface Problem {
  job: string
  lane: string
  /** Null for a problem of the job itself. */
  test: string | null
  /** For a problem of the job itself. `pace` is a slow execution that hit no time limit. */
  cause?: CauseKind | 'pace'
  step?: string
  /** Oldest first. */
  failures: Occurrence[]
  last: Occurrence
  /** The executions that it went wrong in. */
  failedIn: Execution[]
  failedAttempts: number
  passes: Execution[]
  /** Red executions of the job that could not be read, in which it may have failed too. */
  unread: Execution[]
  stillFailing: boolean
  /** Whether each of its passes may be a skip that the log does not show. */
  mayHaveSkipped?: boolean
  /** The test in each execution of the job. */
  observations: Observation[]
  /** Newest first, older runs included. */
  history: BaseView[]
  /** The part of the history that verdicts rest on. */
  base: BaseView[]
}

export interface Context {
  evidence: Evidence
  config: Config
  /** YYYY-MM-DD. */
  today: string
  observer: Observer
  paces: Paces
  jobs: Map<string, Execution[]>
  lanes: Map<string, Execution[]>
}

export interface Ruling {
  verdict: Verdict
  reason: string
  nextStep: string
  clues?: string[]
  suspects?: string[]
  isNew?: boolean
  /** For a failure of the base: its last good run and its first bad one. */
  brokeBetween?: [good: BaseView, bad: BaseView]
  /** Lists the finding for the change's author to look at, whatever its verdict. */
  yours?: boolean
  /** A note to paste for whoever runs the machines. */
  fleetNote?: string
  /** For a hang, a time without progress that no healthy test comes near. */
  stallMinutes?: number
  /** Overrides the problem's `stillFailing`. */
  stillFailing?: boolean
  /** Rulings that share this become one finding. The default is the fingerprint. */
  groupBy?: string
  /** The work that an excused failure kept from running. */
  untested?: string
}

/** A problem with its verdict. */
export interface Judged {
  problem: Problem
  ruling: Ruling
  stillFailing: boolean
  /** Its job is allowed to fail, so it has no effect on the run's outcome. */
  mayFail?: boolean
}

export interface Rule {
  (problem: Problem, context: Context): Ruling | undefined
  /** The evidence to collect for it. */
  wants?: Wants
}
