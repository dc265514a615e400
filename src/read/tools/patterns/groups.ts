import type { TestSession, Failure, TestAttempt } from '../../../model/tests.ts'
import type { PrintedFailure } from './explain.ts'

/** A part of a run in which names are meant to be unique, such as a file. */
export interface Group {
  label: string
  sessions: TestSession[]
  /** How many tests have had each key. */
  keys: Map<string, number>
  failures: Map<string, FailedTest>
  /** What the tool counted in this group and did not name. */
  unnamed?: { passed: number; skipped?: number; uncounted?: boolean }
}

export interface FailedTest extends PrintedFailure {
  attempt: TestAttempt
  group: Group
  /** How many times the tool printed details under this name. Tests with one name each add one. */
  details: number
  /** Whether a later attempt of the same test follows. */
  retried?: boolean
  /** Whether it is a hook that ran after its tests, and so kept none from running. */
  inTearDown?: boolean
  /** Used in place of the lines, where the failure is already described. */
  described?: Failure
}
