import { entryOf, groupBy, memoize, sumOf } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import type { Totals, TestAttempt, TestSession } from '../../model/tests.ts'

/** Splits the attempts into groups that are counted apart: each scope of the reports, and then the log. */
function sourcesOf({ testAttempts }: Execution): TestAttempt[][] {
  const sources = groupBy(testAttempts, ({ session }) => (session.origin === 'log' ? undefined : session.scope))
  const log = sources.get(undefined)
  sources.delete(undefined)
  return [...sources.values(), ...(log ? [log] : [])]
}

/** The part of a scope that names a test program, file or package. A retry in another step has the same. */
export const programOf = memoize(({ scope, source }: TestSession) =>
  scope.slice(source.length).replace(/\n(?:#|run )\d+/g, '')
)

/** The last attempt of each test. In a log, tests that share a key differ in their name or their program. */
function lastAttemptsOf(
  testAttempts: TestAttempt[],
  isCounted: (attempt: TestAttempt) => boolean
): Iterable<TestAttempt>[] {
  const programs = new Map<string, Map<string, TestAttempt>>()
  let session: TestSession | undefined
  let last = new Map<string, TestAttempt>()
  for (const attempt of testAttempts) {
    if (!isCounted(attempt)) continue
    if (attempt.session !== session)
      last = entryOf(programs, programOf((session = attempt.session)), () => new Map<string, TestAttempt>())
    last.set(attempt.session.origin === 'log' ? attempt.name : attempt.key, attempt)
  }
  return [...programs.values()].map(tests => tests.values())
}

const passedKeysOf = memoize(
  ({ testAttempts }: Execution) =>
    new Set(testAttempts.filter(({ status }) => status === 'passed').map(({ key }) => key))
)

/** In a green job, a failure was a first attempt if the same name passed. The pass is counted instead. */
const wasRetriedElsewhere = (execution: Execution, key: string): boolean =>
  execution.green && passedKeysOf(execution).has(key)

/** The results that an execution only counts. Those of a quiet log are left out if a report names them. */
export function unnamedResultsOf(sessions: TestSession[]): Omit<Totals, 'failed'> {
  const reported = sessions.filter(({ origin }) => origin === 'report')
  const counted = reported.length > 0 ? reported : sessions
  return {
    passed: sumOf(counted, ({ unnamedPasses }) => unnamedPasses),
    skipped: sumOf(counted, ({ unnamedSkips = 0 }) => unnamedSkips)
  }
}

function countJob(executions: Execution[], totals: Totals): void {
  const seen = new Set<string>()
  let unseen: TestAttempt[][] = []
  const isCounted = ({ counted, key }: TestAttempt): boolean => counted && !(seen.size > 0 && seen.has(key))
  const remember = (): void => {
    for (const testAttempts of unseen) for (const { key } of testAttempts) seen.add(key)
    unseen = []
  }
  for (const execution of executions.toReversed()) {
    remember()
    for (const testAttempts of sourcesOf(execution)) {
      if (testAttempts[0]?.session.origin === 'log') remember()
      for (const tests of lastAttemptsOf(testAttempts, isCounted))
        for (const { key, status } of tests)
          if (!(status === 'failed' && wasRetriedElsewhere(execution, key))) totals[status]++
      unseen.push(testAttempts)
    }
  }
  const latest = executions.findLast(({ sessions }) => sessions.length > 0)
  const unnamed = unnamedResultsOf(latest?.sessions ?? [])
  totals.passed += unnamed.passed
  totals.skipped += unnamed.skipped
}

/** Distinct tests of each job, by their last result. */
export function totalsOf(executions: Execution[]): Totals {
  const totals = { passed: 0, failed: 0, skipped: 0 }
  for (const attempts of groupBy(executions, execution => execution.job).values()) countJob(attempts, totals)
  return totals
}
