import { isFailed, type FailedAttempt } from '../evidence/observe.ts'
import { entryOf } from '../model/collections.ts'
import type { Execution, RunEvidence } from '../model/execution.ts'
import type { Run } from '../model/run.ts'

/** Two workflows may give one name to jobs that do different work. */
export const placeOf = ({ workflowId }: Run, jobOrLane: string): string => `${workflowId}\n${jobOrLane}`

/** A test's name is a slice of all the names in its digest, and would keep them in memory. */
export const copyOf = (text: string): string => structuredClone(text)

interface FailingJob {
  workflowId: number
  /** One of its executions, with one failure of each test for its tries. */
  execution: Execution
  failures: Map<string, FailedAttempt>
  limitsMs: Map<string, number>
}

/** What fails anywhere in a history, which tells what to watch in all its runs. Give it the newest run first. */
export class FailureIndex {
  readonly keys = new Set<string>()
  private readonly jobs = new Map<string, FailingJob>()

  add({ run, executions }: RunEvidence): void {
    for (const execution of executions)
      for (const one of execution.testAttempts) if (isFailed(one)) this.addFailure(run, execution, one)
  }

  failuresIn(run: Run, job: string): ReadonlyMap<string, FailedAttempt> | undefined {
    return this.jobs.get(placeOf(run, job))?.failures
  }

  /** The limits that timeouts have shown, by the key of the ctest entry or test that they apply to. */
  limitsIn(run: Run, job: string): ReadonlyMap<string, number> | undefined {
    return this.jobs.get(placeOf(run, job))?.limitsMs
  }

  /** One failure of each test of each job in these lanes of the run's workflow. */
  questionsFor(run: Run, lanes: ReadonlySet<string>): { execution: Execution; failed: FailedAttempt }[] {
    return [...this.jobs.values()]
      .filter(({ workflowId, execution }) => workflowId === run.workflowId && lanes.has(execution.lane))
      .flatMap(({ execution, failures }) => [...failures.values()].map(failed => ({ execution, failed })))
  }

  private addFailure(run: Run, from: Execution, one: FailedAttempt): void {
    const { execution, failures, limitsMs } = entryOf(this.jobs, placeOf(run, from.job), (): FailingJob => ({
      workflowId: run.workflowId,
      execution: { ...from, testAttempts: [], sessions: [] },
      failures: new Map(),
      limitsMs: new Map()
    }))
    const { kind, stall } = one.failure
    const limited = one.session.entry ?? one.key
    if (kind === 'timeout' && stall?.elapsedMs && !limitsMs.has(limited)) limitsMs.set(copyOf(limited), stall.elapsedMs)
    if (failures.has(one.key)) return
    const failed = { ...one, key: copyOf(one.key), name: copyOf(one.name) }
    failures.set(failed.key, failed)
    execution.testAttempts.push(failed)
    this.keys.add(failed.key)
  }
}
