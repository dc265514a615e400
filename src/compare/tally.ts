import { entryOf } from '../model/collections.ts'
import type { Execution } from '../model/execution.ts'
import type { TestSession } from '../model/tests.ts'
import type { Counts } from '../evidence/statistics.ts'
import { isHolderIn, distinctAttempts } from '../evidence/log-or-report.ts'
import { traitsOf } from '../tools/index.ts'

export interface TestTally extends Counts {
  name: string
  skipped: number
  /** The ctest entry or the harness, whose quiet runs may hold passes of it. */
  holder: string
  /** False for a ctest entry whose cases were always named. */
  standsAlone: boolean
}

export interface LaneTally {
  tests: Map<string, TestTally>
  /** By holder, the runs that did not name all of their passes. */
  quietRuns: Map<string, number>
}

const holderOf = ({ entry, harness }: TestSession): string => entry ?? harness

/** Counts the tries of one side of a comparison. Every try is an execution of its test, but a skip is none. */
export class Tally {
  readonly lanes = new Map<string, LaneTally>()
  /** Executions that may hold a failure that no try shows. */
  unreadable = 0

  /** Lanes can be told apart only if both sides have them. */
  constructor(private readonly byLane: boolean) {}

  add(execution: Execution): void {
    const { tests, quietRuns } = entryOf(this.lanes, this.byLane ? execution.lane : '', (): LaneTally => ({
      tests: new Map(),
      quietRuns: new Map()
    }))
    const isHolder = isHolderIn(execution)
    const reported = new Set(execution.sessions.filter(({ origin }) => origin === 'report').map(one => one.harness))
    const addQuiet = (holder: string): void => void quietRuns.set(holder, (quietRuns.get(holder) ?? 0) + 1)
    for (const session of execution.sessions)
      if (!session.namesPasses && (session.origin === 'report' || !reported.has(session.harness)))
        addQuiet(holderOf(session))

    for (const one of distinctAttempts(execution)) {
      const { key, name, status, failure, session } = one
      // Its failure was put down to a host with no GPU.
      if (status === 'failed' && !failure && !traitsOf(session).runsPrograms) continue
      let own = tests.get(key)
      if (!own) {
        own = { name, failures: 0, executions: 0, skipped: 0, holder: holderOf(session), standsAlone: false }
        tests.set(key, own)
      }
      if (status === 'skipped') own.skipped++
      else own.executions++
      if (status === 'failed') own.failures++
      if (isHolder(one)) continue
      own.standsAlone = true
      if (traitsOf(session).runsPrograms && status === 'passed') addQuiet(key)
    }
    if (execution.incomplete || execution.causes.some(({ kind }) => kind === 'unread')) this.unreadable++
  }
}
