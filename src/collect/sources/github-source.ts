import { createHash } from 'node:crypto'
import { hasStatus } from '../../github/failures.ts'
import type { Repository } from '../../github/repository.ts'
import { explain, findTarget, type Hints } from '../../github/target.ts'
import { treeOf } from '../../github/tree.ts'
import { entryOf } from '../../model/collections.ts'
import { decodeText } from '../../text/decoding.ts'
import { messageOf, tooLarge, Unreadable, UserError } from '../../text/errors.ts'
import { LIMITS } from '../../model/limits.ts'
import { looksLikeCheckRun, type Artifact, type Job, type PullRun, type Run, type Target } from '../../model/run.ts'
import { normalise, pathMapper, suffixesOf } from '../../text/source-paths.ts'
import { BaseBranch, type BaseOptions } from './base-branch.ts'
import type { Bytes, Source } from './source.ts'
import { OutOfBudget } from '../../github/budget.ts'
import { changesIn, commitsTouching } from '../../github/commits.ts'
import { otherRedPulls } from '../../github/other-pulls.ts'
import type { Changes, CommitRange } from '../../model/commits.ts'
import { openTicketsOn } from '../../github/tickets.ts'
import type { TicketLink } from '../../model/tickets.ts'

export interface Progress {
  /** Wraps a download to watch it. */
  watch(bytes: Bytes, sizeBytes: number | undefined): Bytes
}

export interface GithubOptions extends BaseOptions {
  configPath: string
  /** Whether the user named the file, so that it must exist. */
  configRequired: boolean
  progress?: Progress
}

/** Evidence that is only good to have leaves this many requests for retries and for what is read after it. */
const SPARE_REQUESTS = 15
/** The name of the check that an earlier triage posted. */
const OWN_CHECK = /^flake-triage \(.*\)$/

/** The config file as the base branch has it: a change cannot excuse itself with its own. */
export async function configOnBranch(
  repository: Repository,
  branch: string,
  options: GithubOptions
): Promise<Buffer | undefined> {
  const bytes = await repository.file(options.configPath, branch, 'essential').catch((error: unknown) => {
    throw hasStatus(error, 403) ? new Unreadable(`${messageOf(error)}; it needs the permission contents: read`) : error
  })
  if (bytes || !options.configRequired) return bytes
  throw new UserError(
    `The config file ${options.configPath} is not on the base branch ${branch}. Merge it first, or change \`config\`.`
  )
}

export class GithubSource implements Source {
  private readonly base: BaseBranch
  /** The other runs and the jobs that are in the target's repository. The base's may be in another. */
  private readonly homeRuns = new Set<number>()
  private readonly homeJobs = new Set<number>()
  private readonly postedBySteps = new Map<number, Promise<boolean>>()
  /** The target's jobs, if they were asked for together with the target. They are used once. */
  private earlyJobs: Promise<Job[]> | undefined

  constructor(
    private readonly repository: Repository,
    readonly target: Target,
    private readonly options: GithubOptions
  ) {
    this.base = new BaseBranch(repository, target, options)
  }

  /**
   * A job list that is older than the run's state may lack a job that failed in between. So the jobs are listed while the
   * run is fetched only if the event has settled its state, and are listed again if a further attempt has begun.
   */
  static async open(
    repository: Repository,
    runId: number,
    hints: Hints,
    options: GithubOptions
  ): Promise<GithubSource> {
    const { settledAttempt } = hints
    const target = findTarget(repository, runId, hints)
    const jobs = settledAttempt ? repository.jobs(runId, 'essential') : undefined
    // Its error is raised when the jobs are asked for.
    jobs?.catch(() => undefined)
    const source = new GithubSource(repository, await target, options)
    if (source.target.attempt === settledAttempt) source.earlyJobs = jobs
    return source
  }

  async config(): Promise<Buffer | undefined> {
    if (this.target.baseDoubt) throw new Unreadable(this.target.baseDoubt)
    return configOnBranch(this.repository, this.target.baseBranch, this.options)
  }

  baseRuns(workflows: string[], most: number): Promise<Run[]> {
    return this.base.runs(workflows, 'older', most)
  }

  newerBaseRuns(workflows: string[], most: number): Promise<Run[]> {
    return this.base.runs(workflows, 'newer', most)
  }

  affordable<T>(wanted: T[]): T[] {
    return wanted.slice(0, Math.max(0, this.repository.requestsLeft() - SPARE_REQUESTS))
  }

  digests(workflowIds: number[], most: number): Promise<Artifact[]> {
    return this.base.digests(workflowIds, most)
  }

  async jobs(run: Run): Promise<Job[]> {
    const [holder, isTarget] = [this.holderOfRun(run.id), run.id === this.target.id]
    const early = isTarget ? this.earlyJobs : undefined
    if (early) this.earlyJobs = undefined
    const jobs = await (early ?? holder.jobs(run.id, isTarget ? 'essential' : 'evidence')).catch((error: Error) =>
      Promise.reject(isTarget ? explain(error, `the jobs of run ${run.id}`) : error)
    )
    if (holder === this.repository) for (const { id } of jobs) this.homeJobs.add(id)
    return isTarget ? Promise.all(jobs.map(job => this.withOrigin(job))) : jobs
  }

  artifacts(run: Run): Promise<Artifact[]> {
    return this.holderOfRun(run.id).artifacts(run.id)
  }

  annotations(job: Job): Promise<string[]> {
    return this.holderOfJob(job)
      .annotations(job.id)
      .catch((error: unknown) => {
        throw hasStatus(error, 403)
          ? new Unreadable(`${messageOf(error)}; they need the permission checks: read`)
          : error
      })
  }

  log<T>(job: Job, read: (bytes: Bytes) => Promise<T>): Promise<T> {
    return this.holderOfJob(job).log(job.id, (bytes, size) => {
      if (size && size > LIMITS.logBytes) throw tooLarge(LIMITS.logBytes)
      return read(this.options.progress?.watch(bytes, size) ?? bytes)
    })
  }

  async artifact({ id, runId, expired, sizeBytes, sha256 }: Artifact): Promise<Buffer> {
    if (expired) throw new Unreadable('it has expired')
    if (sizeBytes > LIMITS.artifactBytes) throw tooLarge(LIMITS.artifactBytes)
    return this.holderOfRun(runId).artifact(id, async (bytes, size) => {
      const chunks: Uint8Array[] = []
      let length = 0
      for await (const chunk of this.options.progress?.watch(bytes, size) ?? bytes) {
        if ((length += chunk.length) > LIMITS.artifactBytes) throw tooLarge(LIMITS.artifactBytes)
        chunks.push(chunk)
      }
      const whole = Buffer.concat(chunks)
      if (sha256 && createHash('sha256').update(whole).digest('hex') !== sha256)
        throw new Error('its SHA-256 digest does not match')
      return whole
    })
  }

  /** Asks whether a record that is not green and shows no runner is a job at all. */
  private async withOrigin(job: Job): Promise<Job> {
    if (!looksLikeCheckRun(job) || job.conclusion === 'success' || job.conclusion === 'neutral') return job
    const ask = (): Promise<boolean> => this.repository.wasPostedByStep(job.id).catch(() => false)
    const postedByStep = OWN_CHECK.test(job.name) || (await entryOf(this.postedBySteps, job.id, ask))
    return { ...job, postedByStep }
  }

  async repositoryPaths(buildPaths: string[]): Promise<Record<string, string>> {
    const spellings = buildPaths.map(path => suffixesOf(normalise(path)))
    const inRepository = pathMapper(await treeOf(this.repository, this.target.sha, spellings))
    const found = buildPaths.map(path => [path, inRepository(path)] as const)
    return Object.fromEntries(found.filter((entry): entry is [string, string] => entry[1] !== undefined))
  }

  async file({ id, sha }: Run, path: string): Promise<string | undefined> {
    const bytes = await this.holderOfRun(id).file(path, sha, 'evidence')
    // GitHub gives no content for a file of over 1 MB.
    return bytes?.length ? decodeText(bytes) : undefined
  }

  async otherRedPulls(since: number, most: number): Promise<PullRun[]> {
    const runs = await otherRedPulls(this.withRequestsToSpare(this.repository.name), this.target, since, most)
    for (const { id } of runs) this.homeRuns.add(id)
    return runs
  }

  async openTickets(): Promise<TicketLink[]> {
    return openTicketsOn(this.withRequestsToSpare(this.repository.name), this.target.baseBranch)
  }

  async changes(range: CommitRange): Promise<Changes> {
    return changesIn(this.withRequestsToSpare(range.repository), range).catch((error: unknown) => {
      throw hasStatus(error, 403, 404)
        ? new Unreadable(`${messageOf(error)}; the token needs contents: read on ${range.repository}`)
        : error
    })
  }

  async commitsTouching({ repository, bad }: CommitRange, path: string, since: string): Promise<string[]> {
    return commitsTouching(this.withRequestsToSpare(repository), bad, path, since)
  }

  /** A repository for a look-up that is only good to have. */
  private withRequestsToSpare(name: string): Repository {
    if (this.repository.requestsLeft() <= SPARE_REQUESTS) throw new OutOfBudget('no requests are left to spare')
    return this.repository.sibling(name)
  }

  private holderOfRun(id: number): Repository {
    return id === this.target.id || this.homeRuns.has(id) ? this.repository : this.base.repository
  }

  private holderOfJob({ id }: Job): Repository {
    return this.homeJobs.has(id) ? this.repository : this.base.repository
  }
}
