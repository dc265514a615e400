import type { ExecutionSummary, Finding, Subject } from './report.ts'

/** A name or pattern in a file of quarantined tests, and where the file keeps it from running. */
export interface QuarantineEntry {
  pattern: string
  source: string
  /** A GPU or a family of them, where `X` stands for any digit. */
  gpu?: string
  os?: string
}

/** A test of a run that may be quarantined. */
export interface Candidate {
  test: string
  subject: Subject
  finding: Finding
  /** The last run of its job in which it failed. */
  execution: ExecutionSummary | undefined
}

/** A test that is not quarantined. */
export interface Refusal {
  test: string
  /** Completes the sentence "It is left alone because ...". */
  why: string
}

/** Items to add to a list of a YAML file. The list, and the keys above it, are made if they are missing. */
export interface Addition {
  path: string[]
  items: unknown[]
  /** Whether the file's reader accepts a list inside this list, so that a shared list can be kept by reference. */
  mayNest?: boolean
}

/** The edit that quarantines some tests in one file. */
export interface QuarantinePlan {
  additions: Addition[]
  refusals: Refusal[]
  /** What the user should know once the edit is made. */
  note?: string
}
