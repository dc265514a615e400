import { entryOf } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import type { TestSession } from '../../model/tests.ts'
import type { Counts } from '../../judge/compare/statistics.ts'
import { steadyNameOf } from '../../judge/compare/lanes/job-name.ts'
import { isWrapperIn, distinctAttempts } from '../../judge/facts/log-or-report.ts'
import { traitsOf } from '../../read/tools/index.ts'
import { TestOrders } from './test-orders.ts'

export interface TestTally extends Counts {
  name: string
  skipped: number
  /** The entry that holds it, or else its tool. Quiet runs of that may hold passes of the test. */
  program: string
  /** False for an entry that only wraps cases which were named. */
  standsAlone: boolean
}

export interface LaneTally {
  tests: Map<string, TestTally>
  /** For each program, the number of runs that did not name all of their passes. */
  quietRuns: Map<string, number>
  orders: TestOrders
}

const programOf = ({ entry, harness }: TestSession): string => entry ?? harness

/** Counts the results of one side of a comparison. Every attempt of a test is an execution of it, and a skip is not. */
export class Tally {
  readonly lanes = new Map<string, LaneTally>()
  /** Executions that may hold a failure that was not read. */
  unreadable = 0

  /** Lanes can be told apart only if both sides have them. */
  constructor(private readonly byLane: boolean) {}

  add(execution: Execution): void {
    const { tests, quietRuns, orders } = entryOf(
      this.lanes,
      this.byLane ? steadyNameOf(execution.lane) : '',
      (): LaneTally => ({
        tests: new Map(),
        quietRuns: new Map(),
        orders: new TestOrders()
      })
    )
    const isWrapper = isWrapperIn(execution)
    const reported = new Set(
      execution.sessions.filter(({ origin }) => origin === 'report').map(session => session.harness)
    )
    const addQuiet = (program: string): void => void quietRuns.set(program, (quietRuns.get(program) ?? 0) + 1)
    for (const session of execution.sessions)
      if (!session.namesPasses && (session.origin === 'report' || !reported.has(session.harness)))
        addQuiet(programOf(session))

    const attempts = distinctAttempts(execution)
    orders.add(attempts)
    for (const attempt of attempts) {
      const { key, name, status, failure, session } = attempt
      // Its failure was put down to a host with no GPU.
      if (status === 'failed' && !failure && !traitsOf(session).runsPrograms) continue
      let tally = tests.get(key)
      if (!tally) {
        tally = { name, failures: 0, executions: 0, skipped: 0, program: programOf(session), standsAlone: false }
        tests.set(key, tally)
      }
      if (status === 'skipped') tally.skipped++
      else tally.executions++
      if (status === 'failed') tally.failures++
      if (isWrapper(attempt)) continue
      tally.standsAlone = true
      if (traitsOf(session).runsPrograms && status === 'passed') addQuiet(key)
    }
    if (execution.incomplete || execution.causes.some(({ kind }) => kind === 'unread')) this.unreadable++
  }
}
