import type { Failure } from '../model/tests.ts'

/** The names that a JUnit report gives a case. */
export interface ReportedName {
  /** The `classname`, or the enclosing suites in place of an empty one. */
  owner: string
  name: string
  suite: { name: string }
}

/** How one tool writes JUnit XML. What is left out is done in the common way. */
export interface JunitStyle {
  /** Whether this tool wrote the report, judged by its first case and the name of its root element. */
  wrote(first: ReportedName | undefined, rootName: string | undefined): boolean
  /** The key that the tool's console reader gives the same test. */
  keyOf?(reported: ReportedName): string | undefined
  /** The name that the tool prints on the console. */
  nameOf?(reported: ReportedName): string
  describe?(lines: string[], neverStarted: boolean): Failure
}
