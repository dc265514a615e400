export type BisectVerdict = 'found' | 'range' | 'fails-on-good' | 'not-reproduced'

export interface RunCounts {
  failures: number
  passes: number
}

/** A submodule that a search has gone into. */
export interface EnteredSubmodule {
  /** From the root of the outermost repository. */
  path: string
  /** The commit of the outermost repository that moves it. */
  movedBy: string
}

export interface BisectedCommit {
  sha: string
  title: string
  /** Present if it is a submodule's commit. */
  submodule?: EnteredSubmodule
}

export interface Suspect extends BisectedCommit {
  /** The chance that it is the culprit. */
  chance: number
  /** Why it could not be tested. */
  skipped?: string
}

/** The result of `bisect`. Later versions of schema 1 may add fields. */
export interface Bisection {
  schemaVersion: 1
  verdict: BisectVerdict
  /** The culprit, if the verdict is `found`. */
  commit: string | null
  /** The commits that may be the culprit, oldest first. */
  commits: string[]
  /** The chance that the verdict is right, from 0 to 1. */
  confidence: number
  builds: number
  runs: number
  /** The same commits with their details. */
  suspects: Suspect[]
  /** The runs on commits before the suspects, and on those from the last suspect on. With no suspect, all are after. */
  before: RunCounts
  after: RunCounts
  /** Whether it was stopped before it had an answer. */
  interrupted: boolean
  /** What the failure said on the newest commit that showed it. */
  failure?: string
  notes: string[]
}
