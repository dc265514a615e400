import { plainFailure } from '../facts/results.ts'
import { groupBy, memoize, sumOf } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import { count, quote } from '../../text/phrases.ts'
import type { TestAttempt, TestSession } from '../../model/tests.ts'
import { traitsOf } from '../../read/tools/index.ts'
import type { Doubt } from './doubt.ts'

/**
 * A test program has finished only if it printed its closing line, with as many results as it announced. Exit code 0
 * does not show that: a test may call `exit(0)`, and a wrapper may drop the code.
 */

/** Why a test program does not count as finished, worded to end a sentence about that program. */
function missingFactOf(session: TestSession): string | undefined {
  const { origin, entry, finished, unrun, stoppedEarly } = session
  if (unrun > 0) return `gave no result for ${count(unrun, 'test')} that it had announced`
  if (stoppedEarly) return 'stopped before its last test'
  // The cases inside an entry are parsed from the entry's console output, even when a report holds that output.
  return !finished && (origin === 'log' || entry !== undefined) ? 'never printed its closing line' : undefined
}

const attemptsBySession = memoize(({ testAttempts }: Execution): Map<TestSession, TestAttempt[]> =>
  groupBy(testAttempts, ({ session }) => session)
)

const attemptsIn = (session: TestSession, execution: Execution): TestAttempt[] =>
  attemptsBySession(execution).get(session) ?? []

const entryRunsOf = memoize(({ testAttempts }: Execution): Map<string, TestAttempt[]> =>
  groupBy(
    testAttempts.filter(({ session }) => traitsOf(session).runsPrograms),
    ({ name }) => name
  )
)

const hasFailures = (session: TestSession, execution: Execution): boolean =>
  session.unnamedFailures !== undefined || attemptsIn(session, execution).some(({ failure }) => failure)

/**
 * The finished sessions that may be a retry of the given one. One run of a tool has several sessions if it has several
 * files, or tests that share a name.
 */
const possibleRetriesOf = (session: TestSession, { sessions }: Execution): TestSession[] =>
  sessions
    .slice(sessions.indexOf(session) + 1)
    .filter(
      later =>
        later.harness === session.harness &&
        later.entry === session.entry &&
        later.filter === session.filter &&
        (later.source !== session.source || later.scope.startsWith(session.scope)) &&
        !missingFactOf(later)
    )

/** Whether the job ran a session's tests again to their end, with those that it had left out. */
function ranAllAgain(session: TestSession, execution: Execution): boolean {
  const retries = possibleRetriesOf(session, execution)
  const before = attemptsIn(session, execution).filter(({ failure }) => failure?.kind !== 'not-started')
  const names = new Set(before.map(({ key }) => key))
  const again = new Set(retries.flatMap(retry => attemptsIn(retry, execution).map(({ key }) => key)))
  const quiet = retries.filter(({ namesPasses }) => !namesPasses)
  const results = again.size + sumOf(quiet, ({ unnamedPasses, skipped }) => unnamedPasses + skipped)
  const isAsLarge = results >= Math.max(1, names.size + session.unnamedPasses + session.unrun)
  if (!isAsLarge && !quiet.some(({ passesUncounted }) => passesUncounted)) return false
  if (quiet.length === 0 && names.size > 0) return [...names].every(key => again.has(key))
  // If no tests are named, a later program counts as a retry only after a failure. Otherwise it may be the job's next
  // program.
  const isPartOfRun = ({ harness, scope }: TestSession): boolean =>
    harness === session.harness && scope.startsWith(`${session.scope}\n`)
  return [session, ...execution.sessions.filter(isPartOfRun)].some(part => hasFailures(part, execution))
}

/** A driver prints nothing of an entry that passes, so the entry's own pass stands for its second run. */
function entryPassedLater(session: TestSession, execution: Execution): boolean {
  if (session.entry === undefined) return false
  const runs = entryRunsOf(execution).get(session.entry) ?? []
  const isFailedRun = hasFailures(session, execution) || attemptsIn(session, execution).length === 0
  return isFailedRun && runs.at(-1)?.status === 'passed' && runs.some(({ status }) => status === 'failed')
}

/** The first test program of a green job that did not finish and was not run again to its end. */
export function unfinishedProgram(execution: Execution): Doubt | undefined {
  for (const session of execution.sessions) {
    const missing = missingFactOf(session)
    if (!missing || entryPassedLater(session, execution) || ranAllAgain(session, execution)) continue
    const last = attemptsIn(session, execution).at(-1)
    const place = session.entry ?? session.source
    const program = `${session.harness}${place && ` in ${quote(place)}`}`
    return {
      reason: `The job is green, but ${program} ${missing}. Exit code 0 does not show that its tests ran and passed.`,
      nextStep:
        'Find what ended the program, such as a test that calls `exit`, and run all of its tests with their whole output in the log.',
      failure: plainFailure(`${program} ${missing}.${last ? `\nIts last result was for ${last.name}.` : ''}`),
      groupBy: `unfinished ${session.harness} ${place}`
    }
  }
  return undefined
}
