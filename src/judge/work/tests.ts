import { sumOf, unique } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import { count } from '../../text/phrases.ts'
import type { TestAttempt, TestSession } from '../../model/tests.ts'
import { traitsOf } from '../../read/tools/index.ts'
import type { Occurrence } from '../compare/base.ts'
import type { WorkNode } from './node.ts'

/** The tests of a job that its failures kept from running, as nodes of the planned work. */

/** How many results an execution has, named or not, from the test program of this session. */
function resultsLike({ harness, scope }: TestSession, { sessions, testAttempts }: Execution): number {
  const alike = new Set(sessions.filter(other => other.harness === harness && other.scope === scope))
  const named = testAttempts.filter(({ session, status }) => alike.has(session) && status !== 'skipped')
  return named.length + sumOf([...alike], ({ unnamedPasses, skipped }) => unnamedPasses + skipped)
}

/**
 * How many tests came after a failed test on the last green base run and did not run here. Reports and some
 * consoles do not say that the tool stopped at the first failure, but then they end with that failure.
 */
function testsAfterOnBase({ of: failed }: Occurrence, execution: Execution, lastGreen: Execution): number {
  if (!failed) return 0
  const { origin, namesPasses, endsAtFailure } = failed.session
  if (endsAtFailure && !namesPasses)
    return Math.max(0, resultsLike(failed.session, lastGreen) - resultsLike(failed.session, execution))
  if (origin === 'log' && (!namesPasses || traitsOf(failed.session).announcesCount)) return 0
  const sameSession = execution.testAttempts.filter(({ session }) => session === failed.session)
  if (sameSession.at(-1)?.key !== failed.key) return 0
  const onBase = lastGreen.testAttempts.find(({ key }) => key === failed.key)
  const inOrder = lastGreen.testAttempts.filter(({ session }) => session === onBase?.session)
  const later = inOrder.slice(inOrder.findIndex(({ key }) => key === failed.key) + 1)
  const ran = new Set(execution.testAttempts.map(({ key }) => key))
  return later.some(({ key }) => ran.has(key)) ? 0 : later.filter(({ status }) => status !== 'skipped').length
}

/** Whether a script or a variable tells a tool to stop at its first failure. Some tools do not print that they did. */
function isToldToStop({ loggedSteps = [] }: Execution, session: TestSession): boolean {
  const { stopOption } = traitsOf(session)
  const lines = loggedSteps
    .filter(({ failed }) => failed)
    .flatMap(({ script = [], packageScripts = [] }) => [...script, ...packageScripts.map(({ text }) => text)])
  const values = (session.invocation?.stepVariables ?? []).map(variable => variable.replace(/^[^=]*=/, ''))
  return [...lines, ...values].some(line => {
    const found = /^\s*#/.test(line) ? undefined : stopOption?.exec(line)
    // A later `--no-bail` undoes a `--bail`.
    return found && !line.includes(` --no-${found[0].trim().slice(2)}`, found.index)
  })
}

const skipped = (name: string, session: TestSession | undefined): WorkNode => ({
  name,
  state: 'skipped',
  // An option is no remedy for a crash, and a report does not say why it lacks tests.
  remedy:
    session?.finished && (session.origin === 'log' || session.unrun === 0) ? traitsOf(session).keepGoing : undefined
})

/** Found from the tools' own counts and words, or else from the last green base run. */
export function testsLeftOut(
  execution: Execution,
  failures: Occurrence[],
  lastGreen: Execution | undefined
): WorkNode[] {
  const short = execution.sessions.filter(({ unrun }) => unrun > 0)
  if (short.length > 0)
    return [
      skipped(
        count(
          sumOf(short, ({ unrun }) => unrun),
          'other test'
        ),
        short[0]
      )
    ]
  const crashedIn = new Set(failures.flatMap(({ failure, of }) => (failure.kind === 'failure' ? [] : of?.session)))
  const lastOfEachSession = new Map(failures.map(failure => [failure.of?.session, failure]))
  const failedIn = unique(failures.flatMap(({ of }) => of?.session ?? []))
  // If a tool announced how many tests it has and none is left, the test that ended the program was its last.
  const endedEarly = (session: TestSession): boolean =>
    session.stoppedEarly === true ||
    (!session.finished && session.origin === 'log' && !(crashedIn.has(session) && traitsOf(session).announcesCount))
  const stopped = execution.sessions.find(endedEarly) ?? failedIn.find(session => isToldToStop(execution, session))
  if (stopped) return [skipped('the tests after it', stopped)]
  const missing = lastGreen
    ? sumOf([...lastOfEachSession.values()], last => testsAfterOnBase(last, execution, lastGreen))
    : 0
  return missing > 0 ? [skipped(count(missing, 'other test'), failedIn[0])] : []
}

/** A resumed test may skip because its fixture is gone. Only the base can show that it skips anyway. */
export function testsWithoutFixture(
  { sessions, testAttempts }: Execution,
  lastGreen: Execution | undefined
): WorkNode[] {
  const resumed = new Set(sessions.filter(({ mayLackFixture }) => mayLackFixture))
  const skipsIn = (attempts: TestAttempt[] = []): TestAttempt[] => attempts.filter(({ status }) => status === 'skipped')
  const usual = new Set(skipsIn(lastGreen?.testAttempts).map(({ key }) => key))
  const explained = skipsIn(testAttempts).filter(({ key, session }) => resumed.has(session) && usual.has(key))
  const doubtful = sumOf([...resumed], session => session.skipped) - explained.length
  const doubt =
    'The command may have cleaned up their fixture before `run` resumed them, and no green run of the base skips them.'
  return doubtful > 0 ? [{ name: count(doubtful, 'skipped test'), state: 'unknown', doubt }] : []
}
