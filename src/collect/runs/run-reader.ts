import { isIgnored, relevantExecutions } from '../../judge/accounting/irrelevant-jobs.ts'
import { buildExecution, noReadings, type Readings } from '../executions/execution.ts'
import { distinctJobs, isRunning, skippedJobsOf } from '../../judge/facts/jobs.ts'
import { isUnread } from '../../judge/facts/observe.ts'
import { entryOf } from '../../model/collections.ts'
import type { Execution, RunEvidence, SkippedJob } from '../../model/execution.ts'
import { looksLikeCheckRun, type Artifact, type Job, type Run } from '../../model/run.ts'
import { chooseArtifacts } from './artifact-choice.ts'
import { readJob } from './read-job.ts'
import { addPackedReports, type Reports } from '../files/report-files.ts'
import { possibleUploaders, Uploaders, type Upload } from './uploaders.ts'
import type { Collector } from '../collector.ts'

/** At most this many logs are read to learn which job uploaded an artifact with failures. */
const MOST_UPLOADERS = 8
const JOBS_PER_REQUEST = 100

/** Downloads the logs and reports of one run on request, each once, and gives the executions as read so far. */
export class RunReader {
  private readonly downloads = new Map<number, Promise<void>>()
  private readonly readings = new Map<number, Readings>()
  private readonly uploads = new Map<Artifact, Reports>()
  private readonly built = new Map<number, { state: string; execution: Execution }>()
  private readonly digested = new Map<number, Execution>()
  /** Executions from a digest that are used only while their job's log is unread or gone. */
  private readonly fallbacks = new Map<number, Execution>()
  private readonly jobs: Map<number, Job>
  private artifacts: Promise<Artifact[] | undefined> | undefined
  /** Added to the name of each gap, to say which run it is in. */
  private readonly ofRun: string

  /** `listed` is undefined if the run's jobs could not be listed. */
  constructor(
    private readonly collector: Collector,
    readonly run: Run,
    private readonly listed: Job[] | undefined,
    private readonly logPauses: (job: Job) => number[] = () => []
  ) {
    const finished = distinctJobs(listed ?? []).filter(job => !isRunning(job))
    this.jobs = new Map(finished.map(job => [job.id, job]))
    this.ofRun = run.id === collector.source.target.id ? '' : ` of base run ${run.id}`
  }

  /** Lists the jobs of a base run. */
  static async open(collector: Collector, run: Run): Promise<RunReader> {
    const listed = await collector.gaps.around(`the jobs of base run ${run.id}`, () => collector.source.jobs(run))
    const jobs = listed?.filter(job => !looksLikeCheckRun(job))
    return new RunReader(collector, run, jobs)
  }

  /** Takes the executions that a digest has read, so that their logs need no download. */
  useDigest(executions: Execution[] = []): void {
    for (const execution of executions) if (!isUnread(execution)) this.digested.set(execution.id, execution)
  }

  /** Like `useDigest`, but where the digest holds too little to excuse a failure, it is used only if the log is not read. */
  useDigestAsProof(executions: Execution[], lacksProof: (execution: Execution) => boolean): void {
    for (const execution of executions.filter(lacksProof)) this.fallbacks.set(execution.id, execution)
    this.useDigest(executions.filter(execution => !lacksProof(execution)))
  }

  /** Whether reading its log would take a request. */
  needsDownload({ id }: Execution): boolean {
    return !this.digested.has(id) && !this.downloads.has(id) && this.jobs.has(id)
  }

  /** How many requests it took to list the jobs. */
  listingRequests(): number {
    return Math.ceil((this.listed?.length ?? 0) / JOBS_PER_REQUEST)
  }

  isDigested({ id }: Execution): boolean {
    return this.digested.has(id)
  }

  /** Downloads start in the order given. */
  async readLogs(wanted: { id: number }[]): Promise<void> {
    const read = async (job: Job): Promise<void> => {
      const label = `${job.name}, attempt ${job.attempt}${this.ofRun}`
      this.readings.set(job.id, await readJob(this.collector, job, label, this.logPauses(job)))
    }
    const jobs = wanted.filter(({ id }) => !this.digested.has(id)).flatMap(({ id }) => this.jobs.get(id) ?? [])
    await Promise.all(jobs.map(job => entryOf(this.downloads, job.id, () => read(job))))
  }

  async readArtifacts(artifacts: Artifact[]): Promise<void> {
    const { source, gaps } = this.collector
    const read = async (artifact: Artifact): Promise<void> => {
      const what = `the artifact ${artifact.name} (${artifact.id})${this.ofRun}`
      const found: Reports = { reports: [], lostReports: false }
      this.uploads.set(artifact, found)
      const bytes = await gaps.around(what, () => source.artifact(artifact))
      if (bytes) await addPackedReports(found, bytes, artifact.name, what, gaps)
      else found.lostReports = true
    }
    await Promise.all(artifacts.filter(artifact => !this.uploads.has(artifact)).map(read))
  }

  /** Lists the run's artifacts, and reads those that match the globs and may come from the given executions. */
  async readReportsOf(executions: Execution[], globs: string[]): Promise<void> {
    if (executions.length === 0) return
    const { source, gaps } = this.collector
    const artifacts = await (this.artifacts ??= gaps.around(`the artifacts${this.ofRun}`, () =>
      source.artifacts(this.run)
    ))
    await this.readArtifacts(this.possiblyFrom(executions, chooseArtifacts(artifacts ?? [], globs).chosen))
  }

  /** The artifacts that one of the executions may have uploaded, going by their times. */
  possiblyFrom(executions: Execution[], artifacts: Artifact[]): Artifact[] {
    const ids = new Set(executions.map(({ id }) => id))
    const jobs = [...this.jobs.values()]
    return artifacts.filter(({ createdAt }) => possibleUploaders(jobs, createdAt).some(({ id }) => ids.has(id)))
  }

  /** Reads the logs that show which job uploaded an artifact with failures, if several were running at the time. */
  async traceUploads(): Promise<void> {
    const failing = [...this.uploads].filter(([, { reports }]) =>
      reports.some(({ testAttempts }) => testAttempts.some(attempt => attempt.failure))
    )
    const uploaders = this.uploaders()
    const ambiguous = failing.map(([artifact]) => uploaders.of(artifact)).filter(jobs => jobs.length > 1)
    await this.readLogs(ambiguous.flatMap(jobs => jobs.slice(0, MOST_UPLOADERS)))
  }

  /** The executions as read so far, oldest first. */
  executions(): Execution[] {
    return [...this.uploaders().assign([...this.uploads], this.run)]
      .map(([job, uploads]) => this.storedFor(job) ?? this.build(job, uploads))
      .sort((a, b) => a.attempt - b.attempt)
  }

  /** The executions of the jobs that are not ignored. An ignored job needs no reading. */
  worthReading(): Execution[] {
    return this.executions().filter(({ job }) => !isIgnored(job, this.collector.config.ignoredJobs))
  }

  skippedJobs(): SkippedJob[] {
    return skippedJobsOf(this.listed ?? [])
  }

  /** The run as a base run, with only the jobs that say something about the code. */
  evidence(): RunEvidence {
    const executions = relevantExecutions(this.executions(), this.collector.config.ignoredJobs)
    return { run: this.run, executions, skippedJobs: this.skippedJobs(), unlisted: !this.listed }
  }

  private storedFor({ id }: Job): Execution | undefined {
    return this.digested.get(id) ?? (this.readings.get(id)?.log ? undefined : this.fallbacks.get(id))
  }

  /** An execution is built again only when more of it has been read. */
  private build(job: Job, uploads: Upload[]): Execution {
    const readings = this.readings.get(job.id)
    const state = `${Boolean(readings)} ${uploads.map(([{ id }]) => id).join()}`
    const known = this.built.get(job.id)
    if (known?.state === state) return known.execution
    const reports = uploads.flatMap(([, found]) => found.reports)
    const lostReports = uploads.some(([, found]) => found.lostReports)
    const execution = buildExecution(
      job,
      { ...(readings ?? noReadings()), reports, lostReports },
      this.collector.config.hostPatterns
    )
    this.built.set(job.id, { state, execution })
    return execution
  }

  private uploaders(): Uploaders {
    return new Uploaders([...this.jobs.values()], job => this.readings.get(job.id)?.log?.artifactIds ?? [])
  }
}
