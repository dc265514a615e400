import { groupBy, memoize, sumOf } from '../model/collections.ts'
import type { Execution } from '../model/execution.ts'
import type { Totals, TestAttempt, TestSession } from '../model/tests.ts'

/** Splits the attempts into groups that are counted apart: each scope of the reports, and then the log. */
function sourcesOf({ testAttempts }: Execution): TestAttempt[][] {
  const sources = groupBy(testAttempts, ({ session }) => (session.origin === 'log' ? undefined : session.scope))
  const log = sources.get(undefined)
  sources.delete(undefined)
  return [...sources.values(), ...(log ? [log] : [])]
}

const passedKeysOf = memoize(
  ({ testAttempts }: Execution) =>
    new Set(testAttempts.filter(({ status }) => status === 'passed').map(({ key }) => key))
)

/** In a green job, a failure in a report was a first attempt if the same name passed. The pass is counted instead. */
const wasRetriedElsewhere = (execution: Execution, [first]: TestAttempt[], key: string): boolean =>
  execution.green && first?.session.origin === 'report' && passedKeysOf(execution).has(key)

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
  const remember = (): void => {
    for (const testAttempts of unseen) for (const { key } of testAttempts) seen.add(key)
    unseen = []
  }
  for (const execution of executions.toReversed()) {
    remember()
    for (const testAttempts of sourcesOf(execution)) {
      if (testAttempts[0]?.session.origin === 'log') remember()
      const last = new Map<string, TestAttempt>()
      // A log's names tell apart tests that share a key, such as one title in two files.
      for (const attempt of testAttempts)
        if (attempt.counted && !(seen.size > 0 && seen.has(attempt.key)))
          last.set(attempt.session.origin === 'log' ? attempt.name : attempt.key, attempt)
      for (const { key, status } of last.values())
        if (!(status === 'failed' && wasRetriedElsewhere(execution, testAttempts, key))) totals[status]++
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
