import type { Failure, Status } from '../../model/tests.ts'

/** The names that a JUnit report gives a case, without surrounding space. */
export interface ReportedName {
  /** The `classname`, or the enclosing suites in place of an empty one. */
  owner: string
  name: string
  file?: string
  suite: {
    name: string
    hostname?: string
    /** The names of all enclosing suites, outermost first. */
    path?: string[]
    /** Whether the suite itself has a `property` element. */
    hasProperties?: boolean
  }
}

/** What a JUnit report says of a case besides its names. */
export interface ReportedCase extends ReportedName {
  status: Status
  timestamp?: string
  /** The message of its `skipped` element, if it has that element. */
  skipReason?: string
  /** The names of its `property` elements. */
  properties?: string[]
}

/** How one tool writes JUnit XML. What is left out is done in the common way. */
export interface JunitStyle {
  /** Whether this tool wrote the report, judged by its first case and the name of its root element. */
  wrote(first: ReportedName | undefined, rootName: string | undefined): boolean
  /** The key that the tool's console reader gives the same test. */
  keyOf?(reported: ReportedName): string | undefined
  /** The name that the tool prints on the console. */
  nameOf?(reported: ReportedName): string
  /** Cases with one key are different tests if this differs. It is the suite's name unless names are unique. */
  scopeOf?(reported: ReportedName): string
  /** The names of the tests that a subtest is part of. They are written as failed beside it, with nothing to add. */
  parentsOf?(name: string): string[]
  /** No two tests of a run can have one name, so a repeated name is a retry. */
  uniqueNames?: boolean
  /** A failed attempt that was retried is written as an empty case, like a pass. */
  blankRetries?: boolean
  /** The `tests` of a header counts assertions or subtests, and so may be above the number of cases. */
  countsChecksAsTests?: boolean
  /** The `errors` of the root counts lines of standard error, which a passing run may print too. */
  countsOutputAsErrors?: boolean
  /** For a tool that writes a whole program as one case: the line with which it ends the output at its time limit. */
  timeoutLine?: RegExp
  /** Whether the run never got to this case, though it is written as passed or skipped. */
  wasNotRun?(reported: ReportedCase, reportTimestamp: string | undefined): boolean
  /** Whether this case is no test, but marks the place where the run was interrupted. */
  marksInterruption?(reported: ReportedCase): boolean
  /** Makes a failure of the text of its elements, in place of the common way. */
  describe?(lines: string[], neverStarted: boolean): Failure
}
