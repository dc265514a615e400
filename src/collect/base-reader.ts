import { viewOfTest } from '../evidence/base.ts'
import { withoutBystanders } from '../evidence/bystanders.ts'
import { distinctJobs, isGreen, isRunning } from '../evidence/jobs.ts'
import { failedKeys, isFailed, Observer, type FailedAttempt } from '../evidence/observe.ts'
import { groupBy } from '../model/collections.ts'
import type { Scope } from '../model/config.ts'
import type { Execution, RunEvidence } from '../model/execution.ts'
import { laneOf } from '../model/names.ts'
import type { Job, Run } from '../model/run.ts'
import { chooseArtifacts } from '../sources/artifact-choice.ts'
import { possibleUploaders } from '../sources/plan.ts'
import { RunReader, type Reading } from './run-reader.ts'

export interface Question {
  execution: Execution
  failed: FailedAttempt
}

/** One failure of each failing test of each job. */
export const questionsOf = (executions: Execution[]): Question[] => [
  ...new Map(
    executions.flatMap(execution =>
      execution.testAttempts
        .filter(isFailed)
        .map(failed => [`${execution.job}\n${failed.key}`, { execution, failed }] as const)
    )
  ).values()
]

/** One base run, of which only what bears on the target is read. */
export class BaseReader {
  private constructor(
    private readonly reading: Reading,
    private readonly scope: Scope,
    readonly run: Run,
    private readonly reader: RunReader | undefined
  ) {}

  static async list(reading: Reading, scope: Scope, run: Run): Promise<BaseReader> {
    const listed = await reading.gaps.around(`the jobs of base run ${run.id}`, () => reading.source.jobs(run))
    return new BaseReader(
      reading,
      scope,
      run,
      listed &&
        new RunReader(
          reading,
          run,
          distinctJobs(listed).filter(job => !isRunning(job))
        )
    )
  }

  get jobs(): Job[] {
    return this.reader?.jobs ?? []
  }

  useDigest(digest: RunEvidence | undefined): void {
    if (digest) this.reader?.useDigest(digest.executions)
  }

  evidence(): RunEvidence {
    const executions = withoutBystanders(this.reader?.executions() ?? [], this.reading.config.ignoredJobs)
    return { run: this.run, executions, unlisted: !this.reader }
  }

  /** Reads the same jobs, and those of their lanes that ever failed. */
  async readLike(executions: Execution[]): Promise<void> {
    const names = new Set(executions.map(({ job }) => job))
    const lanes = new Set(executions.filter(({ green }) => !green).map(({ lane }) => lane))
    const present = new Set(this.jobs.map(({ name }) => name))
    // With another number of shards, no job has the same name.
    const renamed = new Set(executions.filter(({ job }) => !present.has(job)).map(({ lane }) => lane))
    for (const job of this.jobs)
      if (renamed.has(laneOf(job.name)) || (!isGreen(job) && lanes.has(laneOf(job.name)))) names.add(job.name)
    await this.reader?.readLogs(this.jobs.filter(({ name }) => names.has(name)))
  }

  /** Looks for tests that those logs did not show: in reports, and then in other shards, since cases move. */
  async seek(questions: Question[]): Promise<void> {
    const { reader, reading } = this
    if (!reader) return
    const jobsFor = (open: Question[]): Job[] => {
      const lanes = groupBy(open, ({ execution }) => execution.lane)
      return this.jobs.filter(job => lanes.has(laneOf(job.name)) && !reader.isDigested(job))
    }
    // Logs that name no tests, of a job that failed or of its retry, leave the answer to the reports.
    const unexplained = reader
      .executions()
      .filter(
        ({ causes, green, attempt, logRead, sessions }) =>
          causes.some(({ kind }) => kind === 'step' || kind === 'unread') ||
          (green && attempt > 1 && logRead && sessions.length === 0)
      )
    const reported = [
      ...jobsFor(this.unanswered(questions)),
      ...jobsFor(questions).filter(job => unexplained.some(execution => execution.job === job.name))
    ]
    if (reported.length > 0) {
      const artifacts = await reading.gaps.around(`the artifacts of base run ${this.run.id}`, () =>
        reading.source.artifacts(this.run)
      )
      const { chosen } = chooseArtifacts(artifacts ?? [], this.scope.artifacts)
      await reader.readArtifacts(
        chosen.filter(({ createdAt }) => possibleUploaders(this.jobs, createdAt).some(job => reported.includes(job)))
      )
    }
    await reader.readLogs(jobsFor(this.unanswered(questions)))
  }

  /** The questions whose test is in one of the given states in this run. */
  inState(questions: Question[], ...states: string[]): Question[] {
    const evidence = this.evidence()
    const observer = new Observer(failedKeys(new Set(questions.map(({ execution }) => execution))))
    return questions.filter(({ execution, failed }) =>
      states.includes(viewOfTest(evidence, execution, failed, observer).state)
    )
  }

  private unanswered(questions: Question[]): Question[] {
    return this.inState(questions, 'unknown', 'silent')
  }
}
