import { testedSameCode } from '../../judge/compare/tested-code.ts'
import { isUnread, Observer, type Observation } from '../../judge/facts/observe.ts'
import { entryOf, groupBy, sumOf } from '../../model/collections.ts'
import type { Execution, Traits } from '../../model/execution.ts'
import { familyOf } from '../../text/names.ts'
import type { Run } from '../../model/run.ts'
import type { Failure, TestAttempt, TestSession } from '../../model/tests.ts'
import { copyOf, inWorkflow, type FailureIndex } from './failure-index.ts'
import { steadyNameOf } from '../../judge/compare/lanes/job-name.ts'
import { OF_MACHINES, type Verdict } from '../../model/report.ts'
import type { FailureVerdict, JudgedRun } from './verdicts.ts'

/** A test's failure in one execution. */
export interface FailureRecord {
  /** The run's place in the history, oldest first. */
  run: number
  executionId: number
  job: string
  url: string
  failure: Failure
  /** What a triage of its run says. */
  verdict?: Verdict
  isCollateral?: boolean
  /** The same job passed it on the same commit. */
  confirmed: boolean
  /** The runner time that it wasted. */
  lostMs: number
  /** It made its job red, and the job ran again. */
  rerun: boolean
}

export interface Family {
  name: string
  /** The executions of the lane in which a watched member was seen to run. */
  executions: number
  lastExecutionId?: number
}

/** One lane of one workflow. */
export interface Lane {
  name: string
  /** The number of unread executions of each job, by its steady name. */
  unread: Map<string, number>
  /** The runs in which a red execution was not read in full, and so may hide any failure. */
  unreadRuns: Set<number>
  /** The number of green executions in each run. */
  green: Uint16Array
  /** What made its jobs red, apart from tests. */
  causes: { run: number; failure: Failure }[]
  tests: Map<string, TestRecord>
  families: Map<string, Family>
}

/** How one test fared in one lane. */
export interface TestRecord {
  name: string
  lane: Lane
  family: Family
  /** The job and the host traits of the first execution that showed it. */
  job: string
  traits: Traits
  /** What runs it, as its first execution showed. */
  program?: Pick<TestSession, 'harness' | 'entry' | 'driver'>
  /** For each run, the number of executions in which it passed and did not fail. */
  passes: Uint16Array
  failures: FailureRecord[]
  /** The latest run that skipped it. */
  skippedIn?: number
}

/** A pass on the same commit does not make these a flake: it was on other hardware, or in another order. */
const NO_FLAKES: Verdict[] = ['environment', 'regression', 'order-dependent']

export const newLane = (name: string, runs: number): Lane => ({
  name,
  unread: new Map(),
  unreadRuns: new Set(),
  green: new Uint16Array(runs),
  causes: [],
  tests: new Map(),
  families: new Map()
})

export const executionsOf = ({ passes, failures }: TestRecord): number =>
  passes.reduce((sum, count) => sum + count, failures.length)

/** Builds the record of each test that ever failed, or that `isWatched` by its name. Runs may come in any order. */
export class TestRecords {
  readonly lanes = new Map<string, Lane>()
  /** The keys of the tests that get a record. */
  private readonly watched: Set<string>
  /** The keys that `isWatched` has been asked about. */
  private readonly asked = new Set<string>()

  constructor(
    private readonly runs: number,
    private readonly failureIndex: FailureIndex,
    private readonly isWatched: ((name: string) => boolean) | undefined
  ) {
    this.watched = new Set(failureIndex.keys)
  }

  add(index: number, judgedRun: JudgedRun): void {
    const { run, executions } = judgedRun.evidence
    for (const { testAttempts } of executions) this.watch(testAttempts)
    const observer = new Observer(this.watched)
    for (const attempts of groupBy(executions, ({ job }) => job).values()) {
      const lane = this.laneOf(run, attempts[0].lane)
      const steadyName = steadyNameOf(attempts[0].job)
      for (const execution of attempts) {
        const { green, incomplete, causes } = execution
        if (!green && (isUnread(execution) || incomplete)) lane.unreadRuns.add(index)
        if (green) lane.green[index] = (lane.green[index] ?? 0) + 1
        for (const { failure } of causes) lane.causes.push({ run: index, failure })
        if (isUnread(execution)) lane.unread.set(steadyName, (lane.unread.get(steadyName) ?? 0) + 1)
        else this.addTests(index, judgedRun, execution, attempts, observer)
      }
    }
  }

  private watch(testAttempts: TestAttempt[]): void {
    for (const { key, name, failure } of testAttempts) {
      // A log that is read only now may hold a failure that left its job green.
      if (failure && !this.watched.has(key)) this.watched.add(copyOf(key))
      if (!this.isWatched || this.asked.has(key)) continue
      const keyCopy = copyOf(key)
      this.asked.add(keyCopy)
      if (this.isWatched(name)) this.watched.add(keyCopy)
    }
  }

  laneOf(run: Run, name: string): Lane {
    return entryOf(this.lanes, inWorkflow(run, name), () => newLane(name, this.runs))
  }

  private recordOf(
    lane: Lane,
    { key, name, session: { harness, entry, driver } }: TestAttempt,
    { job, host }: Execution
  ): TestRecord {
    const known = lane.tests.get(key)
    if (known) return known
    const nameCopy = copyOf(name)
    const family = entryOf(lane.families, familyOf(nameCopy), () => ({ name: familyOf(nameCopy), executions: 0 }))
    const passes = new Uint16Array(this.runs)
    const testRecord: TestRecord = { name: nameCopy, lane, family, job, traits: host.traits, passes, failures: [] }
    testRecord.program = { harness, entry: entry && copyOf(entry), driver }
    lane.tests.set(key === name ? nameCopy : copyOf(key), testRecord)
    return testRecord
  }

  private addTests(
    index: number,
    { evidence: { run }, verdictOf }: JudgedRun,
    execution: Execution,
    attempts: Execution[],
    observer: Observer
  ): void {
    const lane = this.laneOf(run, execution.lane)
    const failedHere = this.failureIndex.failuresIn(run, execution.job)
    const failing: [TestRecord, Observation, FailureVerdict][] = []
    for (const key of new Set([...observer.keysIn(execution), ...(failedHere?.keys() ?? [])])) {
      const failed = failedHere?.get(key)
      const seen = observer.observe(execution, key, failed)
      const attempt = seen.testAttempts[0] ?? (seen.passed ? failed : undefined)
      const judged = verdictOf(execution, key)
      const isMachines = seen.failures.length > 0 && (!judged || OF_MACHINES.includes(judged.verdict))
      if (!attempt || isMachines) continue
      const testRecord = this.recordOf(lane, failed ?? attempt, execution)
      if (judged) failing.push([testRecord, seen, judged])
      else if (seen.passed) testRecord.passes[index] = (testRecord.passes[index] ?? 0) + 1
      else {
        testRecord.skippedIn = Math.max(index, testRecord.skippedIn ?? 0)
        continue
      }
      if (testRecord.family.lastExecutionId !== execution.id) testRecord.family.executions++
      testRecord.family.lastExecutionId = execution.id
    }
    const reasonsForRed = failing.filter(([, seen]) => seen.standing).length + execution.causes.length
    for (const [testRecord, seen, judged] of failing) {
      const { failure } = seen.failures.at(-1) ?? {}
      if (!failure) continue
      const madeRed = seen.standing && !execution.green
      testRecord.failures.push({
        ...{ run: index, executionId: execution.id, job: execution.job, url: execution.url, failure, ...judged },
        confirmed:
          !NO_FLAKES.includes(judged.verdict) &&
          (seen.passed ||
            attempts.some(
              other =>
                other !== execution && testedSameCode(other, execution) && observer.observeRetry(other, seen).passed
            )),
        lostMs: madeRed
          ? Math.max(0, execution.completedAt - execution.startedAt) / reasonsForRed
          : sumOf(seen.failures, attempt => attempt.durationMs ?? 0),
        rerun: madeRed && execution !== attempts.at(-1)
      })
    }
  }
}
