import { lanesIn, sameJobsIn, viewOfTest, type BaseView } from '../../judge/compare/base.ts'
import type { LaneMatcher } from '../../judge/compare/lanes/matcher.ts'
import { failedAttemptsOf, failedKeys, Observer, type FailedAttempt } from '../../judge/facts/observe.ts'
import { memoize } from '../../model/collections.ts'
import type { Execution, RunEvidence } from '../../model/execution.ts'
import type { RunReader } from '../runs/run-reader.ts'

/** A failed test of the target, to be looked up on the base. */
export interface FailedTest {
  execution: Execution
  failed: FailedAttempt
}

/** One failure for each failing test of each job. */
export function failedTestsOf(executions: Execution[]): FailedTest[] {
  const tests = new Map<string, FailedTest>()
  for (const execution of executions)
    for (const failed of failedAttemptsOf(execution))
      tests.set(`${execution.job}\n${failed.key}`, { execution, failed })
  return [...tests.values()]
}

const observerOf = memoize(
  (tests: FailedTest[]) => new Observer(failedKeys(new Set(tests.map(({ execution }) => execution))))
)

/** Its log names no tests although it failed or was a retry, so only its reports can tell what happened. */
const needsReports = ({ causes, green, attempt, logRead, sessions }: Execution): boolean =>
  causes.some(({ kind }) => kind === 'step' || kind === 'unread') ||
  (green && attempt > 1 && logRead && sessions.length === 0)

const hasSameExecutions = ({ executions }: RunEvidence, other: RunEvidence): boolean =>
  executions.length === other.executions.length && executions.every((same, at) => same === other.executions[at])

/** One base run, with its jobs under the target's names. It picks and reads what bears on given jobs and tests. */
export class BaseReader {
  private last: { read: RunEvidence; matched: RunEvidence } | undefined

  constructor(
    readonly reader: RunReader,
    private readonly artifactGlobs: string[],
    private readonly matcher?: LaneMatcher
  ) {}

  /** It is asked for very often, and matched anew only when more has been read. */
  evidence(): RunEvidence {
    const read = this.reader.evidence()
    if (!this.matcher) return read
    if (!this.last || !hasSameExecutions(read, this.last.read)) this.last = { read, matched: this.matcher.match(read) }
    return { ...read, executions: this.last.matched.executions }
  }

  /** Those of the lanes that this run has, or may have under another name. */
  lanesAmong(lanes: Set<string>): Set<string> {
    const evidence = this.evidence()
    const present = lanesIn(evidence.executions)
    const mayHave = (lane: string): boolean => Boolean(this.matcher?.undecided(evidence, new Set([lane])).length)
    return new Set([...lanes].filter(lane => present.has(lane) || mayHave(lane)))
  }

  /** The lanes in which a job's last attempt is red. */
  redLanes(): Set<string> {
    const latest = new Map(this.evidence().executions.map(execution => [execution.job, execution]))
    return lanesIn([...latest.values()].filter(({ green }) => !green))
  }

  sameJobs(wanted: Execution[]): Execution[] {
    return sameJobsIn(this.evidence(), wanted)
  }

  /** Tests move between shards, so those that this run has not shown yet may be in the logs of these jobs. */
  otherShards(tests: FailedTest[]): Execution[] {
    return this.inLanesOf(this.inState(tests, 'unknown', 'silent'))
  }

  /** Reads the reports that may show those tests, and those of the jobs whose logs explain nothing. */
  async readReportsFor(tests: FailedTest[]): Promise<void> {
    const inLanes = this.inLanesOf(tests)
    const unexplained = new Set(inLanes.filter(needsReports).map(({ job }) => job))
    const wanted = [...this.otherShards(tests), ...inLanes.filter(({ job }) => unexplained.has(job))]
    await this.reader.readReportsOf(wanted, this.artifactGlobs)
  }

  /** Reads all that this run can say about the executions and their failed tests. */
  async readFor(wanted: Execution[], tests = failedTestsOf(wanted)): Promise<void> {
    await this.reader.readLogs(this.sameJobs(wanted))
    await this.readReportsFor(tests)
    await this.reader.readLogs(this.otherShards(tests))
  }

  /** The tests that are in one of the given states in this run. */
  inState(tests: FailedTest[], ...states: BaseView['state'][]): FailedTest[] {
    if (tests.length === 0) return []
    const evidence = this.evidence()
    const observer = observerOf(tests)
    return tests.filter(({ execution, failed }) =>
      states.includes(viewOfTest(evidence, execution, failed, observer).state)
    )
  }

  /** The executions that may be in the tests' lanes, except those that a digest covers. */
  private inLanesOf(tests: FailedTest[]): Execution[] {
    if (tests.length === 0) return []
    const lanes = lanesIn(tests.map(({ execution }) => execution))
    const evidence = this.evidence()
    const inLanes = evidence.executions.filter(({ lane }) => lanes.has(lane))
    return [...inLanes, ...(this.matcher?.undecided(evidence, lanes) ?? [])].filter(
      execution => !this.reader.isDigested(execution)
    )
  }
}
