import type { TestAttempt, TestResults, TestSession } from '../../model/tests.ts'
import { isComplete } from '../../read/marks/retries.ts'
import { traitsOf } from '../../read/tools/index.ts'
import { familyOf } from '../../text/names.ts'
import { listedAs } from '../suite.ts'

/** What one run says of the test that is followed. It is `absent` from a commit that does not have it. */
export type TestResult =
  { kind: 'failed'; attempt: TestAttempt } | { kind: 'passed' | 'absent' | 'skipped' | 'not-reached' }

export interface FailedTest {
  name: string
  message: string
}

/** By its full name. Failing that, by its name without the file or suite, or without its parameters. */
export function attemptsOf(test: string, attempts: TestAttempt[]): TestAttempt[] {
  const exact = attempts.filter(({ name, key }) => key === test || listedAs(name, [test]))
  const endsWithIt = (name: string): boolean =>
    name === test || (name.endsWith(test) && /(?:::|[./#]| [>›] )$/.test(name.slice(0, -test.length)))
  return exact.length > 0 ? exact : attempts.filter(({ name }) => endsWithIt(name) || endsWithIt(familyOf(name)))
}

/** A file that did not load, or an entry that failed without naming a test of its own. */
const mayHideTests = ({ failure, session }: TestAttempt): boolean =>
  failure !== undefined && (failure.kind === 'not-started' || !!traitsOf(session).runsPrograms)

const hidesPasses = (session: TestSession): boolean =>
  !session.namesPasses || session.unnamedPasses > 0 || !!traitsOf(session).runsPrograms

/** A test that the output does not name has not failed, but only if the tools ran to their end. */
export function resultOf(test: string, { testAttempts, sessions }: TestResults, exitCode: number): TestResult {
  const attempts = attemptsOf(test, testAttempts)
  const attempt = attempts.find(({ status }) => status === 'failed')
  if (attempt) return { kind: 'failed', attempt }
  if (attempts.length > 0) return { kind: attempts.some(({ status }) => status === 'passed') ? 'passed' : 'skipped' }
  const failed = testAttempts.filter(({ status }) => status === 'failed')
  const isWhole = sessions.every(session => isComplete(session) && !session.unnamedFailures)
  if (!isWhole || failed.some(mayHideTests) || (exitCode !== 0 && failed.length === 0)) return { kind: 'not-reached' }
  return { kind: sessions.some(hidesPasses) ? 'passed' : 'absent' }
}
