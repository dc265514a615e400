import { groupBy, memoize } from '../model/collections.ts'
import type { Execution } from '../model/execution.ts'
import type { TestSession, Failure, TestAttempt } from '../model/tests.ts'
import { traitsOf } from '../tools/index.ts'

export type FailedAttempt = TestAttempt & { failure: Failure }

/** How one test fared in one execution. */
export interface Observation {
  execution: Execution
  testAttempts: TestAttempt[]
  failures: FailedAttempt[]
  /** How often it failed. Two reports of one run do not make two tries. */
  failedAttempts: number
  /** Whether it passed where it has failed, in this execution or another. */
  passed: boolean
  /** Whether it was failing when the execution ended. */
  standing: boolean
}

export const isFailed = (one: TestAttempt): one is FailedAttempt => one.failure !== undefined

/** Nothing was read that could show its tests. */
export const isUnread = ({ logRead, testAttempts }: Execution): boolean => !logRead && testAttempts.length === 0

/** It is red, and what could not be read of it may hold any failure. */
export const mayHideFailures = ({ green, incomplete, causes }: Execution): boolean =>
  !green && (incomplete || causes.some(({ kind }) => kind === 'unread'))

export function failedKeys(executions: Iterable<Execution>): Set<string> {
  const keys = new Set<string>()
  for (const { testAttempts } of executions) for (const one of testAttempts) if (one.failure) keys.add(one.key)
  return keys
}

/** A rerun of only what failed, in quiet mode, names no test; the job's colour says that it passed. */
const passedQuietlyLater = ({ sessions }: Execution, { session }: TestAttempt): boolean =>
  sessions
    .slice(sessions.indexOf(session) + 1)
    .some(
      later =>
        later.passed &&
        !later.namesPasses &&
        later.harness === session.harness &&
        (later.scope === session.scope || /--(?:lf|last-failed|rerun-failed)\b/.test(later.source))
    )

function judgeAttempts(execution: Execution, testAttempts: TestAttempt[]): Observation {
  const failures = testAttempts.filter(isFailed)
  const passes = testAttempts.filter(one => one.status === 'passed')
  const result = { execution, testAttempts, failures, failedAttempts: 0, passed: passes.length > 0, standing: false }
  if (failures.length === 0) return result
  result.passed = false
  for (const own of groupBy(testAttempts, one => one.session.scope).values()) {
    const last = own.findLast(isFailed)
    if (!last) continue
    const repeated = own.some(one => one.session.repeated)
    // The same name in another scope is another test, unless the job took its pass for a retry.
    const elsewhere =
      execution.green &&
      (passes.some(one => one.session.scope !== last.session.scope) || passedQuietlyLater(execution, last))
    const recovered = own.slice(own.lastIndexOf(last)).some(one => one.status === 'passed') || elsewhere
    result.failedAttempts = Math.max(result.failedAttempts, own.filter(isFailed).length)
    if (recovered || (repeated && own.some(one => one.status === 'passed'))) result.passed = true
    else return { ...result, passed: false, standing: true, failedAttempts: mostFailures(testAttempts) }
    result.standing ||= !recovered || (repeated && !execution.green)
  }
  return result
}

const mostFailures = (testAttempts: TestAttempt[]): number =>
  Math.max(...[...groupBy(testAttempts.filter(isFailed), one => one.session.scope).values()].map(own => own.length))

/** A log and a report tell of the same tries; the one with the worse story is believed. */
function observeIn(execution: Execution, testAttempts: TestAttempt[]): Observation {
  const [first = judgeAttempts(execution, []), second] = [
    ...groupBy(testAttempts, one => one.session.origin).values()
  ].map(own => judgeAttempts(execution, own))
  if (!second) return first
  const weight = (one: Observation): number =>
    Number(one.standing) * 1e6 +
    one.failedAttempts * 10 +
    Number(one.failures.some(({ failure }) => failure.message !== '')) * 2 +
    Number(one.passed)
  return weight(second) > weight(first) ? second : first
}

const holdersOf = memoize((execution: Execution) => ({
  byScope: groupBy(execution.sessions, session => session.scope),
  byEntry: groupBy(execution.sessions, session => session.entry),
  entries: new Map(
    execution.testAttempts.filter(one => traitsOf(one.session).runsPrograms).map(one => [one.key, one.status])
  )
}))

/** Every suite, class and file in which a test ran. */
const ownersOf = memoize(({ testAttempts }: Execution): Set<string> => {
  const owners = new Set<string>()
  for (const { key, status } of testAttempts) {
    if (status === 'skipped') continue
    for (let dot = key.indexOf('.'); dot > 0; dot = key.indexOf('.', dot + 1)) owners.add(key.slice(0, dot))
  }
  return owners
})

/** Whether a test that is not named passed all the same, inside the passing ctest entry or quiet run that holds it. */
function passedUnnamed(execution: Execution, failed: FailedAttempt): boolean {
  const { session, key, failure } = failed
  if (failure.kind === 'not-started' && ownersOf(execution).has(key)) return true
  const { byScope, byEntry, entries } = holdersOf(execution)
  const holds = (other: TestSession): boolean =>
    other.harness === session.harness &&
    other.passed &&
    !other.namesPasses &&
    other.skipped <= session.skipped &&
    (other.origin === 'report' || other.unnamedPasses > session.unnamedPasses)
  if (session.entry === undefined) return byScope.get(session.scope)?.some(holds) ?? false
  const inner = byEntry.get(session.entry)
  return entries.get(session.entry) === 'passed' && (!inner || inner.some(holds))
}

/** Answers how the tests with the given keys fared. Indexing only those keeps a large green run cheap. */
export class Observer {
  private readonly index: (execution: Execution) => Map<string, TestAttempt[]>

  constructor(keys: ReadonlySet<string>) {
    this.index = memoize(({ testAttempts }: Execution) =>
      groupBy(
        keys.size === 0
          ? []
          : testAttempts.filter(one => keys.has(one.key) && (one.failure ?? one.status !== 'failed')),
        one => one.key
      )
    )
  }

  /** The watched keys that the execution names. */
  keysIn(execution: Execution): Iterable<string> {
    return this.index(execution).keys()
  }

  /** `failed` is a failure of the test elsewhere, which tells where to look for a pass that is not named. */
  observe(execution: Execution, key: string, failed?: FailedAttempt): Observation {
    const seen = observeIn(execution, this.index(execution).get(key) ?? [])
    return seen.testAttempts.length === 0 && failed && passedUnnamed(execution, failed)
      ? { ...seen, passed: true }
      : seen
  }

  /** Like `observe`, for clearing a failure: a pass of the same name in another scope does not count. */
  observeRetry(execution: Execution, failing: Observation): Observation {
    const failed = failing.failures.at(-1)
    if (!failed) return this.observe(execution, '')
    const seen = this.observe(execution, failed.key, failed)
    if (seen.testAttempts.length === 0 || seen.failures.length > 0) return seen
    const failedIn = new Set(failing.failures.map(one => one.session.scope))
    const siblings = new Set(failing.testAttempts.map(one => one.session.scope).filter(scope => !failedIn.has(scope)))
    const all = this.index(execution).get(failed.key) ?? []
    const clears = ({ session: own }: TestAttempt): boolean => {
      const same = all.filter(one => one.session.scope === own.scope)
      const others = all.filter(
        ({ session }) => !siblings.has(session.scope) && (session.entry ?? own.entry) === (own.entry ?? session.entry)
      )
      return (same.length > 0 ? same : others).some(one => one.status === 'passed')
    }
    return { ...seen, passed: failing.failures.every(clears) }
  }
}
