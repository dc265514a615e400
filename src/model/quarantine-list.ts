import type { Execution } from './execution.ts'

/** A name or pattern in a file of quarantined tests, and where the file keeps it from running. */
export interface QuarantineEntry {
  pattern: string
  source: string
  /** Whether it stands for every test whose name holds it. */
  isPartOfName?: boolean
  /** A GPU or a family of them, where `X` stands for any digit. */
  gpu?: string
  os?: string
}

/** Tests to keep from running. A GPU family or system that is left out is that of the executions. */
export interface ExclusionRequest {
  /** A name, in which `*` stands for any text. */
  pattern: string
  /** The executions that show such a test. */
  executions: Execution[]
  /** Those of them in which one failed. */
  failedIn: Execution[]
  gpu?: string
  os?: string
}

/** A test that is not quarantined. */
export interface Refusal {
  test: string
  /** Completes the sentence "It is left alone because ...". */
  why: string
}

/** The tests that an edit stops and starts in one category of one kind of job. */
export interface Effect {
  gpu: string
  os: string
  category: string
  stopped: string[]
  /** A test that no log names is given as the file spells it. */
  started: string[]
}

/** The new text of a file, with what it changes. */
export interface QuarantineEdit {
  text: string
  effects: Effect[]
  refusals: Refusal[]
  /** What the user should know of the edit. */
  notes: string[]
}

/** What the logs of a run and of its base show. */
export interface Logs {
  executions: Execution[]
  /** These only add names, such as those of the tests that a hang kept from starting. */
  base: Execution[]
}

/** A project's own file that keeps tests from running. Its methods throw a `UserError` on bad input. */
export interface ExclusionFile {
  /** The filter that runs just the tests that are quarantined on a GPU family and system. Empty if none is. */
  probe(gpu: string, os: string): string
  add(requests: ExclusionRequest[], logs: Logs, ticket: string | undefined): QuarantineEdit
  /** Undefined if no entry cites the ticket. */
  lift(ticket: string, logs: Logs): QuarantineEdit | undefined
}
