import { compact, groupBy, memoize } from '../../model/collections.ts'
import type { CauseKind, Execution } from '../../model/execution.ts'
import { NameSet } from '../../model/name-set.ts'
import type { TestSession, Failure, TestAttempt } from '../../model/tests.ts'
import { traitsOf } from '../../read/tools/index.ts'
import { leftOutEarlierTests } from './filtered-pass.ts'
import { fromOneSource } from './log-or-report.ts'

export type FailedAttempt = TestAttempt & { failure: Failure }

/** How one test fared in one execution. */
export interface Observation {
  execution: Execution
  testAttempts: TestAttempt[]
  failures: FailedAttempt[]
  /** How often it failed. A failure that is in both the log and a report counts once. */
  failedAttempts: number
  /** Whether it passed in the scope in which it failed. */
  passed: boolean
  /** Whether it was failing when the execution ended. */
  standing: boolean
}

export const isFailed = (attempt: TestAttempt): attempt is FailedAttempt => attempt.failure !== undefined

/** Whether both ran in one stage of a Jenkins pipeline, as far as that is known. */
export const inSameStage = (a: TestAttempt | undefined, b: TestAttempt | undefined): boolean =>
  a?.session.stage === undefined || (b?.session.stage ?? a.session.stage) === a.session.stage

/** Whether its job has a log that was not read. Reports that were given alone have no steps, and no log to miss. */
export const isLogMissing = ({ logRead, steps }: Execution): boolean => !logRead && steps.length > 0

const failuresAmong = memoize((attempts: TestAttempt[]) => attempts.filter(isFailed))

/** Nearly all attempts are passes, so the failures are picked out only once. */
export const failedAttemptsOf = ({ testAttempts }: Execution): readonly FailedAttempt[] => failuresAmong(testAttempts)

export const hasFailedTest = (execution: Execution): boolean => failedAttemptsOf(execution).length > 0

export const hasCause = ({ causes }: Execution, kind: CauseKind): boolean => causes.some(cause => cause.kind === kind)

/** Whether neither its log nor any test result was read. A job that no runner took has nothing to read. */
export const isUnread = ({ logRead, testAttempts, causes }: Execution): boolean =>
  !logRead && testAttempts.length === 0 && !causes.some(({ kind }) => kind === 'no-runner')

/** Whether it failed and some of its results are unread, so that more failures may be hidden. */
export const mayHideFailures = ({ green, incomplete, causes }: Execution): boolean =>
  !green && (incomplete || causes.some(({ kind }) => kind === 'unread'))

export function failedKeys(executions: Iterable<Execution>): Set<string> {
  const keys = new Set<string>()
  for (const execution of executions) for (const { key } of failedAttemptsOf(execution)) keys.add(key)
  return keys
}

/** Whether a later quiet re-run passed in the same job. Such a re-run names no tests. */
const passedQuietlyLater = ({ sessions }: Execution, { session }: TestAttempt): boolean =>
  sessions
    .slice(sessions.indexOf(session) + 1)
    .some(
      later =>
        later.passed &&
        !later.namesPasses &&
        later.harness === session.harness &&
        later.stage === session.stage &&
        (later.scope === session.scope || /--(?:lf|last-failed|rerun-failed)\b/.test(later.source))
    )

function judgeAttempts(execution: Execution, testAttempts: TestAttempt[]): Observation {
  // The usual case, which a broken build brings by the thousand: one attempt, which failed in a red job.
  if (
    !execution.green &&
    testAttempts.length === 1 &&
    testAttempts.every(isFailed) &&
    testAttempts[0]?.status === 'failed'
  )
    return { execution, testAttempts, failures: testAttempts, failedAttempts: 1, passed: false, standing: true }
  const failures = compact(testAttempts.filter(isFailed))
  const passes = testAttempts.filter(attempt => attempt.status === 'passed')
  const result = { execution, testAttempts, failures, failedAttempts: 0, passed: passes.length > 0, standing: false }
  if (failures.length === 0) return result
  result.passed = false
  for (const attempts of groupBy(testAttempts, attempt => attempt.session.scope).values()) {
    const last = attempts.findLast(isFailed)
    if (!last) continue
    const repeated = attempts.some(attempt => attempt.session.repeated)
    // The same name in another scope is another test, unless the job went green after it.
    const elsewhere =
      execution.green &&
      (passes.some(attempt => attempt.session.scope !== last.session.scope && inSameStage(attempt, last)) ||
        passedQuietlyLater(execution, last))
    // A re-run of only some tests clears a failure if the job went green, since the job itself accepted that retry.
    const clears = (attempt: TestAttempt): boolean =>
      attempt.status === 'passed' &&
      attempt.session.harness === last.session.harness &&
      (execution.green || !leftOutEarlierTests({ execution, attempt }, { execution, attempt: last }))
    const recovered = attempts.slice(attempts.lastIndexOf(last)).some(clears) || elsewhere
    result.failedAttempts = Math.max(result.failedAttempts, attempts.filter(isFailed).length)
    if (recovered || (repeated && attempts.some(attempt => attempt.status === 'passed'))) result.passed = true
    else return { ...result, passed: false, standing: true, failedAttempts: mostFailures(testAttempts) }
    result.standing ||= !recovered || (repeated && !execution.green)
  }
  return result
}

const mostFailures = (testAttempts: TestAttempt[]): number =>
  Math.max(
    ...[...groupBy(testAttempts.filter(isFailed), attempt => attempt.session.scope).values()].map(
      attempts => attempts.length
    )
  )

const indexSessions = memoize((execution: Execution) => ({
  byScope: groupBy(execution.sessions, session => session.scope),
  byEntry: groupBy(execution.sessions, session => session.entry),
  entries: new Map(
    execution.testAttempts
      .filter(attempt => traitsOf(attempt.session).runsPrograms)
      .map(attempt => [attempt.key, attempt.status])
  )
}))

const failedTestsBySession = memoize((execution: Execution): Map<TestSession, number> => {
  const failures = groupBy(
    failedAttemptsOf(execution).filter(({ failure }) => failure.kind !== 'not-started'),
    ({ session }) => session
  )
  return new Map([...failures].map(([session, attempts]) => [session, new Set(attempts.map(({ key }) => key)).size]))
})

/** Every suite, class and file in which a test ran. */
const suitesOf = memoize(({ testAttempts }: Execution): Set<string> => {
  const suites = new Set<string>()
  for (const { key, status } of testAttempts) {
    if (status === 'skipped') continue
    for (let dot = key.indexOf('.'); dot > 0; dot = key.indexOf('.', dot + 1)) suites.add(key.slice(0, dot))
  }
  return suites
})

/** Whether a test passed without being named, as part of a passing entry or quiet run. That run must count
 * `failedTests` more passes than the failing one did, or it may have left the test out. */
function passedUnnamed(execution: Execution, failed: FailedAttempt, failedTests: number): boolean {
  const { session, key, failure } = failed
  if (failure.kind === 'not-started' && suitesOf(execution).has(key)) return true
  const { byScope, byEntry, entries } = indexSessions(execution)
  // A file that failed to load, or a failed hook, is never named when it works. A later run of the same tests shows that it does.
  const gotPastIt = (other: TestSession): boolean =>
    other.harness === session.harness &&
    other.passed &&
    other.filter === session.filter &&
    other.skipped <= session.skipped &&
    (other.unnamedPasses > 0 ||
      execution.testAttempts.some(attempt => attempt.session === other && attempt.status === 'passed'))
  const isSetUp = failure.kind === 'not-started' && !traitsOf(session).runsPrograms && !traitsOf(session).announcesCount
  if (isSetUp && session.origin === 'log' && byScope.get(session.scope)?.some(gotPastIt)) return true
  const containsTest = (other: TestSession): boolean =>
    other.harness === session.harness &&
    other.passed &&
    !other.namesPasses &&
    other.skipped <= session.skipped &&
    (other.origin === 'report' ||
      other.passesUncounted === true ||
      other.unnamedPasses >= session.unnamedPasses + failedTests)
  if (session.entry === undefined) return byScope.get(session.scope)?.some(containsTest) ?? false
  const inner = byEntry.get(session.entry)
  return entries.get(session.entry) === 'passed' && (!inner || inner.some(containsTest))
}

/** Answers how the tests with the given keys fared. Indexing only those keeps a large green run cheap. */
export class Observer {
  private readonly index: (execution: Execution) => Map<string, TestAttempt[]>

  constructor(keys: ReadonlySet<string>) {
    const watched = new NameSet()
    for (const key of keys) watched.add(key)
    this.index = memoize(({ testAttempts }: Execution) =>
      groupBy(
        keys.size === 0
          ? []
          : testAttempts.filter(
              attempt => watched.has(attempt.key) && (attempt.failure ?? attempt.status !== 'failed')
            ),
        attempt => attempt.key
      )
    )
  }

  /** The test's failures in both the log and the reports, which may word one failure differently. */
  failuresInAllSources(execution: Execution, key: string): FailedAttempt[] {
    const attempts = this.index(execution).get(key)
    return attempts ? failuresAmong(attempts) : []
  }

  /** The watched keys that the execution names. */
  keysIn(execution: Execution): Iterable<string> {
    return this.index(execution).keys()
  }

  /** `failed` is a failure of the test elsewhere, which tells where to look for a pass that is not named. */
  observe(execution: Execution, key: string, failed?: FailedAttempt, failedTests = 1): Observation {
    const seen = judgeAttempts(execution, fromOneSource(this.index(execution).get(key) ?? []))
    return seen.testAttempts.length === 0 && failed && passedUnnamed(execution, failed, failedTests)
      ? { ...seen, passed: true }
      : seen
  }

  /** Like `observe`, but a pass counts only if it clears the given failure: a namesake or a narrower run does not. */
  observeRetry(execution: Execution, failing: Observation): Observation {
    const failed = failing.failures.at(-1)
    if (!failed) return this.observe(execution, '')
    const seen = this.observe(
      execution,
      failed.key,
      failed,
      failedTestsBySession(failing.execution).get(failed.session)
    )
    if (seen.testAttempts.length === 0 || seen.failures.length > 0) return seen
    const failedIn = new Set(failing.failures.map(attempt => attempt.session.scope))
    const siblings = new Set(
      failing.testAttempts.map(attempt => attempt.session.scope).filter(scope => !failedIn.has(scope))
    )
    const all = this.index(execution).get(failed.key) ?? []
    const byScope = groupBy(all, ({ session }) => session.scope)
    const passesElsewhere = all.filter(({ status, session }) => status === 'passed' && !siblings.has(session.scope))
    const clears = (failure: TestAttempt): boolean => {
      const { scope, entry } = failure.session
      const isPass = (attempt: TestAttempt): boolean =>
        attempt.status === 'passed' &&
        !leftOutEarlierTests({ execution, attempt }, { execution: failing.execution, attempt: failure })
      const inSameEntry = ({ session }: TestAttempt): boolean => (session.entry ?? entry) === (entry ?? session.entry)
      return (
        byScope.get(scope)?.some(isPass) ??
        passesElsewhere.some(other => inSameEntry(other) && inSameStage(other, failure) && isPass(other))
      )
    }
    return { ...seen, passed: failing.failures.every(clears) }
  }
}
