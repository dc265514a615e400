import { groupBy, memoize } from '../model/collections.ts'
import type { Execution } from '../model/execution.ts'
import type { Batch, Failure, Try } from '../model/tests.ts'

export type FailedTry = Try & { failure: Failure }

/** How one test fared in one execution. */
export interface Observation {
  execution: Execution
  tries: Try[]
  failures: FailedTry[]
  /** How often it failed. Two reports of one run do not make two tries. */
  failedTries: number
  /** Whether it passed where it has failed, in this execution or another. */
  passed: boolean
  /** Whether it was failing when the execution ended. */
  standing: boolean
}

export const isFailed = (one: Try): one is FailedTry => one.failure !== undefined

/** Nothing was read that could show its tests. */
export const isUnread = ({ logRead, tries }: Execution): boolean => !logRead && tries.length === 0

/** It is red, and what could not be read of it may hold any failure. */
export const mayHideFailures = ({ green, incomplete, causes }: Execution): boolean =>
  !green && (incomplete || causes.some(({ kind }) => kind === 'unread'))

export function failedKeys(executions: Iterable<Execution>): Set<string> {
  const keys = new Set<string>()
  for (const { tries } of executions) for (const one of tries) if (one.failure) keys.add(one.key)
  return keys
}

/** A rerun of only what failed, in quiet mode, names no test; the job's colour says that it passed. */
const passedQuietlyLater = ({ batches }: Execution, { batch }: Try): boolean =>
  batches
    .slice(batches.indexOf(batch) + 1)
    .some(
      later =>
        later.passed &&
        !later.namesPasses &&
        later.harness === batch.harness &&
        (later.scope === batch.scope || /--(?:lf|last-failed|rerun-failed)\b/.test(later.source))
    )

function judgeTries(execution: Execution, tries: Try[]): Observation {
  const failures = tries.filter(isFailed)
  const passes = tries.filter(one => one.status === 'passed')
  const result = { execution, tries, failures, failedTries: 0, passed: passes.length > 0, standing: false }
  if (failures.length === 0) return result
  result.passed = false
  for (const own of groupBy(tries, one => one.batch.scope).values()) {
    const last = own.findLast(isFailed)
    if (!last) continue
    const repeated = own.some(one => one.batch.repeated)
    // The same name in another scope is another test, unless the job took its pass for a retry.
    const elsewhere =
      execution.green &&
      (passes.some(one => one.batch.scope !== last.batch.scope) || passedQuietlyLater(execution, last))
    const recovered = own.slice(own.lastIndexOf(last)).some(one => one.status === 'passed') || elsewhere
    result.failedTries = Math.max(result.failedTries, own.filter(isFailed).length)
    if (recovered || (repeated && own.some(one => one.status === 'passed'))) result.passed = true
    else return { ...result, passed: false, standing: true, failedTries: mostFailures(tries) }
    result.standing ||= !recovered || (repeated && !execution.green)
  }
  return result
}

const mostFailures = (tries: Try[]): number =>
  Math.max(...[...groupBy(tries.filter(isFailed), one => one.batch.scope).values()].map(own => own.length))

/** A log and a report tell of the same tries; the one with the worse story is believed. */
function observeIn(execution: Execution, tries: Try[]): Observation {
  const [first = judgeTries(execution, []), second] = [...groupBy(tries, one => one.batch.origin).values()].map(own =>
    judgeTries(execution, own)
  )
  if (!second) return first
  const weight = (one: Observation): number =>
    Number(one.standing) * 1e6 +
    one.failedTries * 10 +
    Number(one.failures.some(({ failure }) => failure.message !== '')) * 2 +
    Number(one.passed)
  return weight(second) > weight(first) ? second : first
}

const holdersOf = memoize((execution: Execution) => ({
  byScope: groupBy(execution.batches, batch => batch.scope),
  byEntry: groupBy(execution.batches, batch => batch.entry),
  entries: new Map(execution.tries.filter(one => one.batch.harness === 'ctest').map(one => [one.key, one.status]))
}))

/** Every suite, class and file in which a test ran. */
const ownersOf = memoize(({ tries }: Execution): Set<string> => {
  const owners = new Set<string>()
  for (const { key, status } of tries) {
    if (status === 'skipped') continue
    for (let dot = key.indexOf('.'); dot > 0; dot = key.indexOf('.', dot + 1)) owners.add(key.slice(0, dot))
  }
  return owners
})

/** Whether a test that is not named passed all the same, inside the passing ctest entry or quiet run that holds it. */
function passedUnnamed(execution: Execution, failed: FailedTry): boolean {
  const { batch, key, failure } = failed
  if (failure.kind === 'not-started' && ownersOf(execution).has(key)) return true
  const { byScope, byEntry, entries } = holdersOf(execution)
  const holds = (other: Batch): boolean =>
    other.harness === batch.harness &&
    other.passed &&
    !other.namesPasses &&
    other.skipped <= batch.skipped &&
    (other.origin === 'report' || other.unnamedPasses > batch.unnamedPasses)
  if (batch.entry === undefined) return byScope.get(batch.scope)?.some(holds) ?? false
  const inner = byEntry.get(batch.entry)
  return entries.get(batch.entry) === 'passed' && (!inner || inner.some(holds))
}

/** Answers how the tests with the given keys fared. Indexing only those keeps a large green run cheap. */
export class Observer {
  private readonly index: (execution: Execution) => Map<string, Try[]>

  constructor(keys: ReadonlySet<string>) {
    this.index = memoize(({ tries }: Execution) =>
      groupBy(
        keys.size === 0 ? [] : tries.filter(one => keys.has(one.key) && (one.failure ?? one.status !== 'failed')),
        one => one.key
      )
    )
  }

  /** The watched keys that the execution names. */
  keysIn(execution: Execution): Iterable<string> {
    return this.index(execution).keys()
  }

  /** `failed` is a failure of the test elsewhere, which tells where to look for a pass that is not named. */
  observe(execution: Execution, key: string, failed?: FailedTry): Observation {
    const seen = observeIn(execution, this.index(execution).get(key) ?? [])
    return seen.tries.length === 0 && failed && passedUnnamed(execution, failed) ? { ...seen, passed: true } : seen
  }

  /** Like `observe`, for clearing a failure: a pass of the same name in another scope does not count. */
  observeRetry(execution: Execution, failing: Observation): Observation {
    const failed = failing.failures.at(-1)
    if (!failed) return this.observe(execution, '')
    const seen = this.observe(execution, failed.key, failed)
    if (seen.tries.length === 0 || seen.failures.length > 0) return seen
    const failedIn = new Set(failing.failures.map(one => one.batch.scope))
    const siblings = new Set(failing.tries.map(one => one.batch.scope).filter(scope => !failedIn.has(scope)))
    const all = this.index(execution).get(failed.key) ?? []
    const clears = ({ batch: own }: Try): boolean => {
      const same = all.filter(one => one.batch.scope === own.scope)
      const others = all.filter(
        ({ batch }) => !siblings.has(batch.scope) && (batch.entry ?? own.entry) === (own.entry ?? batch.entry)
      )
      return (same.length > 0 ? same : others).some(one => one.status === 'passed')
    }
    return { ...seen, passed: failing.failures.every(clears) }
  }
}
