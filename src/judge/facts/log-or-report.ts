import { groupBy } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import type { TestAttempt } from '../../model/tests.ts'
import { traitsOf } from '../../read/tools/index.ts'

/** The figures by which a log and a report are compared, the most important first. */
function weightsOf(attempts: TestAttempt[]): number[] {
  const failed = attempts.filter(({ status }) => status === 'failed')
  const lastOfEachScope = new Map(attempts.map(({ session, status }) => [session.scope, status]))
  return [
    Number([...lastOfEachScope.values()].includes('failed')),
    Math.max(0, ...[...groupBy(failed, ({ session }) => session.scope).values()].map(({ length }) => length)),
    Number(failed.some(({ failure }) => failure?.message)),
    attempts.filter(({ status }) => status === 'passed').length,
    attempts.length
  ]
}

const countFailed = (attempts: TestAttempt[]): number => attempts.filter(({ status }) => status === 'failed').length

/** A console that names no passes cannot show the retry that passed. The report can, if it has every failure too. */
const onlyReportShowsRetry = (logged: TestAttempt[], reported: TestAttempt[]): boolean =>
  logged.every(({ session }) => !session.namesPasses) &&
  reported.some(({ status }) => status === 'passed') &&
  countFailed(reported) >= countFailed(logged)

/**
 * A log and a report describe the same attempts of a test, so only one of them is used. The source in which the test
 * ends in failure wins, then the source with more failures, with a message, or with more passes, and then the log.
 */
export function fromOneSource(attemptsOfTest: TestAttempt[]): TestAttempt[] {
  const origin = attemptsOfTest[0]?.session.origin
  if (attemptsOfTest.every(({ session }) => session.origin === origin)) return attemptsOfTest
  const logged = attemptsOfTest.filter(({ session }) => session.origin === 'log')
  const reported = attemptsOfTest.filter(({ session }) => session.origin === 'report')
  if (onlyReportShowsRetry(logged, reported)) return reported
  const reportWeights = weightsOf(reported)
  const logLead = weightsOf(logged).map((weight, index) => weight - (reportWeights[index] ?? 0))
  return (logLead.find(lead => lead !== 0) ?? 0) >= 0 ? logged : reported
}

/** Lists each attempt of an execution once, in its order. */
export function distinctAttempts({ testAttempts }: Execution): TestAttempt[] {
  const origin = testAttempts[0]?.session.origin
  if (testAttempts.every(({ session }) => session.origin === origin)) return testAttempts
  const kept = new Set([...groupBy(testAttempts, ({ key }) => key).values()].flatMap(fromOneSource))
  return testAttempts.filter(attempt => kept.has(attempt))
}

/** Recognises an entry that only wraps a test program. It counts as a test only if it failed apart from its cases. */
export function isWrapperIn({ sessions }: Execution): (attempt: TestAttempt) => boolean {
  const entries = new Set(sessions.map(session => session.entry))
  return ({ key, session, failure }) => traitsOf(session).runsPrograms === true && !failure && entries.has(key)
}
