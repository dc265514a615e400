import { stopOf } from '../evidence/causes.ts'
import { buildExecution, noReadings, type Readings } from '../evidence/execution.ts'
import { isUnread } from '../evidence/observe.ts'
import { hasStandingFailure } from '../evidence/results.ts'
import { readLog } from '../logs/read-log.ts'
import { entryOf } from '../model/collections.ts'
import type { Config } from '../model/config.ts'
import type { Execution } from '../model/execution.ts'
import type { Artifact, Job, Run } from '../model/run.ts'
import { possibleUploaders } from '../sources/plan.ts'
import type { Source } from '../sources/source.ts'
import type { Gaps } from './gaps.ts'
import { addPackedReports, type Reports } from './report-files.ts'

export interface Reading {
  source: Source
  config: Config
  gaps: Gaps
}

/** To learn who uploaded an artifact that holds failures, at most this many logs are read. */
const MOST_SUSPECTS = 8

/** Gathers the evidence of one run, piece by piece and each piece once. */
export class RunReader {
  private readonly logs = new Map<number, Promise<void>>()
  private readonly readings = new Map<number, Readings>()
  private readonly uploads = new Map<Artifact, Reports>()
  private readonly built = new Map<number, { state: string; execution: Execution }>()
  private digested = new Map<number, Execution>()
  private readonly suffix: string

  constructor(
    private readonly reading: Reading,
    readonly run: Run,
    readonly jobs: Job[]
  ) {
    this.suffix = run.id === reading.source.target.id ? '' : ` of base run ${run.id}`
  }

  /** What a digest has read need not be read again. */
  useDigest(executions: Execution[]): void {
    this.digested = new Map(executions.filter(one => !isUnread(one)).map(one => [one.id, one]))
  }

  isDigested({ id }: Job): boolean {
    return this.digested.has(id)
  }

  async readLogs(jobs: Job[]): Promise<void> {
    const start = (job: Job): Promise<void> => entryOf(this.logs, job.id, () => this.readJob(job))
    await Promise.all(jobs.filter(job => !this.isDigested(job)).map(start))
  }

  async readArtifacts(artifacts: Artifact[]): Promise<void> {
    const { source, gaps } = this.reading
    const read = async (artifact: Artifact): Promise<void> => {
      const what = `the artifact ${artifact.name} (${artifact.id})${this.suffix}`
      const found: Reports = { reports: [], lostReports: false }
      this.uploads.set(artifact, found)
      const bytes = await gaps.around(what, () => source.artifact(artifact))
      if (bytes) await addPackedReports(found, bytes, artifact.name, what, gaps)
      else found.lostReports = true
    }
    await Promise.all(artifacts.filter(artifact => !this.uploads.has(artifact)).map(read))
  }

  /** Reads the logs that tell who uploaded an artifact with failures, where its time does not. */
  async traceUploads(): Promise<void> {
    const failing = [...this.uploads].filter(([, { reports }]) =>
      reports.some(({ testAttempts }) => testAttempts.some(one => one.failure))
    )
    const doubtful = failing.map(([artifact]) => this.uploadersOf(artifact)).filter(jobs => jobs.length > 1)
    await this.readLogs(doubtful.flatMap(jobs => jobs.slice(0, MOST_SUSPECTS)))
  }

  /** Oldest first. Reports that no job can be tied to stand as a job of their own, and so clear no other's failure. */
  executions(): Execution[] {
    const owned = new Map<Job, [Artifact, Reports][]>(this.jobs.map(job => [job, []]))
    for (const upload of [...this.uploads].sort(([a], [b]) => a.createdAt - b.createdAt || a.id - b.id)) {
      const [only, rival] = this.uploadersOf(upload[0])
      if (only && !rival) owned.get(only)?.push(upload)
      else if (upload[1].reports.length > 0) owned.set(this.standIn(...upload), [upload])
    }
    return [...owned]
      .map(([job, uploads]) => this.digested.get(job.id) ?? this.build(job, uploads))
      .sort((a, b) => a.attempt - b.attempt)
  }

  private build(job: Job, uploads: [Artifact, Reports][]): Execution {
    const readings = this.readings.get(job.id)
    const state = `${Boolean(readings)} ${uploads.map(([{ id }]) => id).join()}`
    const known = this.built.get(job.id)
    if (known?.state === state) return known.execution
    const reports = uploads.flatMap(([, found]) => found.reports)
    const lostReports = uploads.some(([, found]) => found.lostReports)
    const execution = buildExecution(
      job,
      { ...(readings ?? noReadings()), reports, lostReports },
      this.reading.config.hostPatterns
    )
    this.built.set(job.id, { state, execution })
    return execution
  }

  private async readJob(job: Job): Promise<void> {
    const { source, config, gaps } = this.reading
    const name = `${job.name}, attempt ${job.attempt}${this.suffix}`
    const readings = noReadings()
    const readAnnotations = async (): Promise<void> => {
      readings.annotations = (await gaps.around(`the annotations of ${name}`, () => source.annotations(job))) ?? []
    }
    // Only an annotation tells a job's timeout from fail-fast, and that a runner was lost.
    const stopped =
      job.conclusion !== 'success' &&
      !(job.conclusion === 'failure' && job.steps.some(step => step.conclusion === 'failure'))
    if (stopped) await readAnnotations()
    if (stopOf(job, readings.annotations, []) !== 'fail-fast' && (job.steps.length > 0 || job.runner !== '')) {
      readings.log = await gaps.around(`the log of ${name}`, () => source.log(job, bytes => readLog(bytes, config)))
      if (!stopped && job.conclusion !== 'success' && readings.log?.shape !== 'whole') await readAnnotations()
    }
    this.readings.set(job.id, readings)
  }

  private uploadersOf({ id, createdAt }: Artifact): Job[] {
    const logged = (job: Job): number[] => this.readings.get(job.id)?.log?.artifactIds ?? []
    const named = this.jobs.find(job => logged(job).includes(id))
    return named
      ? [named]
      : possibleUploaders(
          this.jobs.filter(job => logged(job).length === 0),
          createdAt
        )
  }

  private standIn({ id, name, createdAt }: Artifact, { reports }: Reports): Job {
    const attempt = this.jobs.findLast(job => job.startedAt <= createdAt)?.attempt ?? 1
    const conclusion = reports.some(({ testAttempts }) => hasStandingFailure(testAttempts)) ? 'failure' : 'success'
    const times = { createdAt, startedAt: createdAt, completedAt: createdAt }
    return {
      id,
      name: `artifact ${name}`,
      attempt,
      conclusion,
      ...times,
      runner: '',
      labels: [],
      url: this.run.url,
      steps: []
    }
  }
}
