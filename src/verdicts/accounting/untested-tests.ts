import type { Execution } from '../../model/execution.ts'
import { count } from '../../model/phrases.ts'
import { traitsOf } from '../../tools/index.ts'
import type { Judged } from '../problem.ts'
import type { RedJob } from './doubt.ts'
import { sumOf } from '../../model/collections.ts'

/** A type checker reports on every file and builds nothing, so its errors leave nothing out. */
const TYPE_ERROR = /\berror TS\d+:/

/**
 * How many tests came after a failed test on the last green base run and did not run here. Reports and some
 * consoles do not say that the tool stopped at the first failure, but then they end with that failure.
 */
function testsAfterOnBase({ problem: { last } }: Judged, execution: Execution, lastGreen: Execution): number {
  const failed = last.of
  if (!failed) return 0
  const { origin, namesPasses } = failed.session
  if (origin === 'log' && (!namesPasses || traitsOf(failed.session).announcesCount)) return 0
  const sameSession = execution.testAttempts.filter(({ session }) => session === failed.session)
  if (sameSession.at(-1)?.key !== failed.key) return 0
  const onBase = lastGreen.testAttempts.find(({ key }) => key === failed.key)
  const inOrder = lastGreen.testAttempts.filter(({ session }) => session === onBase?.session)
  const later = inOrder.slice(inOrder.findIndex(({ key }) => key === failed.key) + 1)
  const ran = new Set(execution.testAttempts.map(({ key }) => key))
  return later.some(({ key }) => ran.has(key)) ? 0 : later.filter(({ status }) => status !== 'skipped').length
}

/** Whether a script tells a tool that failed to stop at its first failure. Some tools do not print that they did. */
function wasToldToStop({ loggedSteps = [] }: Execution, failures: Judged[]): boolean {
  const lines = loggedSteps.flatMap(({ script = [], packageScripts = [] }) => [...script, ...packageScripts])
  const sessions = new Set(failures.flatMap(({ problem }) => problem.last.of?.session ?? []))
  const options = new Set([...sessions].map(session => traitsOf(session).stopOption))
  return [...options].some(option => lines.some(line => !/^\s*#/.test(line) && option?.test(line)))
}

/** The tests that did not run because of the failures, by the tools' own counts or by the last green base run. */
export function untestedTests({ execution, failures, lastGreen }: RedJob): string[] {
  const unrun = sumOf(execution.sessions, session => session.unrun)
  if (unrun > 0) return [count(unrun, 'other test')]
  const crashedIn = new Set(
    failures.flatMap(({ problem: { last } }) => (last.failure.kind === 'failure' ? [] : last.of?.session))
  )
  // Where a tool announces a count, the zero above shows that the test which ended it was its last.
  const endedEarly = execution.sessions.some(
    session =>
      session.stoppedEarly ||
      (!session.finished && session.origin === 'log' && !(crashedIn.has(session) && traitsOf(session).announcesCount))
  )
  if (endedEarly || wasToldToStop(execution, failures)) return ['the tests after it']
  const lastOfEachSession = new Map(failures.map(failure => [failure.problem.last.of?.session, failure]))
  const missing = [...lastOfEachSession.values()].reduce(
    (sum, failure) => sum + (lastGreen ? testsAfterOnBase(failure, execution, lastGreen) : 0),
    0
  )
  return missing > 0 ? [count(missing, 'other test')] : []
}

/** A build error keeps all that depends on the broken file from being built. */
export const unbuiltTargets = ({ failures }: RedJob): string[] =>
  failures.some(({ problem }) => problem.cause === 'build' && !TYPE_ERROR.test(problem.last.failure.message))
    ? ['the rest of the build']
    : []
