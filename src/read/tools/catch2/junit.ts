import type { Failure } from '../../../model/tests.ts'
import { describe } from '../../console/describe.ts'
import type { JunitStyle } from '../junit-style.ts'

/** A line that only introduces the reason, which is on the next line. */
const INTRODUCTION =
  /^(?:explicitly with message|due to unexpected exception with message|due to a fatal error condition):$/

/** Makes a failure of assertions as the console prints them, each under a line that gives its place. */
export function catch2Failure(lines: string[]): Failure {
  const kind = lines.some(line => line.includes('fatal error condition')) ? 'crash' : 'failure'
  return describe(kind, lines, { cause: INTRODUCTION.test(lines[1] ?? '') ? lines[2] : undefined })
}

export const junit: JunitStyle = {
  // A classname ends in `.global` unless the case has a fixture. Catch2 always writes `tbd` as the host's name.
  wrote: first => first !== undefined && (first.owner.endsWith('.global') || first.suite.hostname === 'tbd'),
  countsChecksAsTests: true,
  // The classname is that of the program, which the console does not print.
  keyOf: ({ name }) => name,
  describe: catch2Failure
}
