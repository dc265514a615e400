import { viewOfTest, type BaseView } from '../evidence/base.ts'
import { failedKeys, isFailed, Observer, type FailedAttempt } from '../evidence/observe.ts'
import type { Execution, RunEvidence } from '../model/execution.ts'
import type { RunReader } from './run-reader.ts'

/** A test's failure, for which the base is asked how the test fares there. */
export interface FailedTest {
  execution: Execution
  failed: FailedAttempt
}

/** One failure for each failing test of each job. */
export function failedTestsOf(executions: Execution[]): FailedTest[] {
  const tests = new Map<string, FailedTest>()
  for (const execution of executions)
    for (const failed of execution.testAttempts.filter(isFailed))
      tests.set(`${execution.job}\n${failed.key}`, { execution, failed })
  return [...tests.values()]
}

/** Its log names no tests although it failed or was a retry, so only its reports can tell what happened. */
const needsReports = ({ causes, green, attempt, logRead, sessions }: Execution): boolean =>
  causes.some(({ kind }) => kind === 'step' || kind === 'unread') ||
  (green && attempt > 1 && logRead && sessions.length === 0)

/** Reads the parts of one base run that bear on given jobs and tests. */
export class BaseReader {
  constructor(
    readonly reader: RunReader,
    private readonly artifactGlobs: string[]
  ) {}

  evidence(): RunEvidence {
    return this.reader.evidence()
  }

  /** Reads the jobs of the same names, and every job that failed in the lane of a red one. */
  async readSameJobs(wanted: Execution[]): Promise<void> {
    const { executions } = this.evidence()
    const names = new Set(wanted.map(({ job }) => job))
    const redLanes = new Set(wanted.filter(({ green }) => !green).map(({ lane }) => lane))
    const present = new Set(executions.map(({ job }) => job))
    // When the number of shards has changed, no job has the same name and the whole lane is read.
    const resharded = new Set(wanted.filter(({ job }) => !present.has(job)).map(({ lane }) => lane))
    for (const { job, lane, green } of executions)
      if (resharded.has(lane) || (!green && redLanes.has(lane))) names.add(job)
    await this.reader.readLogs(executions.filter(({ job }) => names.has(job)))
  }

  /** Looks for tests that those logs did not show: first in reports, then in other shards, since tests move. */
  async searchFor(tests: FailedTest[]): Promise<void> {
    const unseen = (): FailedTest[] => this.inState(tests, 'unknown', 'silent')
    const inLanes = this.inLanesOf(tests)
    const unexplained = new Set(inLanes.filter(needsReports).map(({ job }) => job))
    await this.reader.readReportsOf(
      [...this.inLanesOf(unseen()), ...inLanes.filter(({ job }) => unexplained.has(job))],
      this.artifactGlobs
    )
    await this.reader.readLogs(this.inLanesOf(unseen()))
  }

  /** The tests that are in one of the given states in this run. */
  inState(tests: FailedTest[], ...states: BaseView['state'][]): FailedTest[] {
    const evidence = this.evidence()
    const observer = new Observer(failedKeys(new Set(tests.map(({ execution }) => execution))))
    return tests.filter(({ execution, failed }) =>
      states.includes(viewOfTest(evidence, execution, failed, observer).state)
    )
  }

  /** The executions in the tests' lanes that no digest covers. */
  private inLanesOf(tests: FailedTest[]): Execution[] {
    const lanes = new Set(tests.map(({ execution }) => execution.lane))
    return this.evidence().executions.filter(
      execution => lanes.has(execution.lane) && !this.reader.isDigested(execution)
    )
  }
}
