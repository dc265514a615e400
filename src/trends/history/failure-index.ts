import { failedAttemptsOf, type FailedAttempt } from '../../judge/facts/observe.ts'
import { entryOf } from '../../model/collections.ts'
import type { Execution, RunEvidence } from '../../model/execution.ts'
import type { Run } from '../../model/run.ts'
import { steadyNameOf } from '../../judge/compare/lanes/job-name.ts'
import { familyOf } from '../../text/names.ts'

/** A key for a job or lane within its workflow, since two workflows may use one name for different work. */
export const inWorkflow = ({ workflowId }: Run, jobOrLane: string): string =>
  `${workflowId}\n${steadyNameOf(jobOrLane)}`

/** Copies a test's name. The original is a slice of one string with all of its digest's names, and would keep that in memory. */
export const copyOf = (text: string): string => structuredClone(text)

interface FailingJob {
  laneKey: string
  /** An execution of the job, whose attempts are replaced by one failure of each test. */
  execution: Execution
  failures: Map<string, FailedAttempt>
  limitsMs: Map<string, number>
}

/** The tests that fail anywhere in a history, and so are watched in all its runs. Add the newest run first. */
export class FailureIndex {
  readonly keys = new Set<string>()
  readonly families = new Set<string>()
  private readonly jobs = new Map<string, FailingJob>()

  add({ run, executions }: RunEvidence): void {
    for (const execution of executions) {
      const failed = failedAttemptsOf(execution)
      const job = failed.length > 0 && this.jobOf(run, execution)
      if (job) for (const attempt of failed) this.addFailure(job, attempt)
    }
  }

  failuresIn(run: Run, job: string): ReadonlyMap<string, FailedAttempt> | undefined {
    return this.jobs.get(inWorkflow(run, job))?.failures
  }

  /** The time limits that timeouts have revealed, by the key of the entry or test that they apply to. */
  limitsIn(run: Run, job: string): ReadonlyMap<string, number> | undefined {
    return this.jobs.get(inWorkflow(run, job))?.limitsMs
  }

  /** One failure of each test of each job in these lanes of the run's workflow. */
  questionsFor(run: Run, lanes: ReadonlySet<string>): { execution: Execution; failed: FailedAttempt }[] {
    const namesInRun = new Map([...lanes].map(lane => [inWorkflow(run, lane), lane]))
    return [...this.jobs.values()].flatMap(({ laneKey, execution: sample, failures }) => {
      const lane = namesInRun.get(laneKey)
      if (lane === undefined) return []
      const testAttempts = [...failures.values()]
      const execution = { ...sample, lane, testAttempts }
      return testAttempts.map(failed => ({ execution, failed }))
    })
  }

  private jobOf(run: Run, from: Execution): FailingJob {
    return entryOf(this.jobs, inWorkflow(run, from.job), (): FailingJob => ({
      laneKey: inWorkflow(run, from.lane),
      execution: { ...from, testAttempts: [], sessions: [] },
      failures: new Map(),
      limitsMs: new Map()
    }))
  }

  private addFailure({ failures, limitsMs }: FailingJob, attempt: FailedAttempt): void {
    const { kind, stall } = attempt.failure
    const limited = attempt.session.entry ?? attempt.key
    if (kind === 'timeout' && stall?.elapsedMs && !limitsMs.has(limited)) limitsMs.set(copyOf(limited), stall.elapsedMs)
    if (failures.has(attempt.key)) return
    const failed = { ...attempt, key: copyOf(attempt.key), name: copyOf(attempt.name) }
    failures.set(failed.key, failed)
    this.keys.add(failed.key)
    this.families.add(familyOf(failed.name))
  }
}
