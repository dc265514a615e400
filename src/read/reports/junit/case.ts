import type { ReportedCase } from '../../tools/junit-style.ts'
import type { LazyText } from '../xml/walk.ts'

/** A `failure`, `error` or retry element. */
export interface ProblemElement {
  tag: string
  message: string
  type: string
  file?: string
  line?: number
  text?: LazyText
}

/** The child elements of a case. Most cases have none. */
export interface Details {
  problems: ProblemElement[]
  /** `first` is true if the `skipped` element comes before any failure. */
  skip?: { type: string; first: boolean }
  outputs: LazyText[]
  /** The word or the element that fails the case, where no `failure` or `error` does. */
  resultWord?: string
}

/** The counts in the opening tag of a suite or of the report. */
export interface Header {
  tests: number | undefined
  /** Failures and errors together. */
  failures: number | undefined
  /** Skipped and disabled tests together. */
  skips: number
}

export interface JunitSuite extends Header {
  name: string
  hostname?: string
  path: string[]
  parent?: JunitSuite
  hasProperties?: boolean
  outputs: LazyText[]
}

export interface JunitCase extends ReportedCase {
  suite: JunitSuite
  line: number | undefined
  /** The value of an attribute or property that numbers its attempts or calls it flaky. */
  retryMark: string | undefined
  /** Whether it is written as ctest writes an entry. */
  isEntry: boolean
  durationMs: number | undefined
  details: Details | undefined
  /** Above 1 if it stands for the passes after it too. */
  count: number
}

export interface JunitReport {
  name: string | undefined
  timestamp: string | undefined
  /** The address of the XML schema that it declares. */
  schema: string | undefined
  /** The counts of a `testsuites` root. Its errors are kept apart, since not every tool means failures by them. */
  header: (Header & { errors: number }) | undefined
  /** In the order of their opening tags. */
  suites: JunitSuite[]
  cases: JunitCase[]
}

/** Shows each case of a report, in order. */
export type ForEachCase = (visit: (testCase: JunitCase) => void) => void

/** Whether it is the case's own result, and not that of an attempt that was retried. */
export const isFinal = ({ tag }: ProblemElement): boolean => tag === 'failure' || tag === 'error'
