import { createHash } from 'node:crypto'
import { hasStatus } from '../github/failures.ts'
import type { Repository } from '../github/repository.ts'
import { explain } from '../github/target.ts'
import { messageOf, tooLarge, Unreadable, UserError } from '../model/errors.ts'
import { LIMITS } from '../model/limits.ts'
import { digestName, isProposal, type Artifact, type Job, type Run, type Target } from '../model/run.ts'
import type { Bytes, Source } from './source.ts'

export interface Progress {
  /** Wraps a download to watch it. */
  watch(bytes: Bytes, sizeBytes: number | undefined): Bytes
}

export interface GithubOptions {
  configPath: string
  /** Whether the user named the file, so that it must exist. */
  configRequired: boolean
  progress?: Progress
  /** How the user names workflows, if not in `baseline-workflows`. */
  workflowSetting?: string
}

const FINISHED = ['success', 'failure', 'timed_out']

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
  constructor(
    private readonly repository: Repository,
    readonly target: Target,
    private readonly options: GithubOptions
  ) {}

  async config(): Promise<Buffer | undefined> {
    if (this.target.baseDoubt) throw new Unreadable(this.target.baseDoubt)
    return configOnBranch(this.repository, this.target.baseBranch, this.options)
  }

  async baseRuns(workflows: string[], most: number): Promise<Run[]> {
    const { target } = this
    if (target.baseDoubt) throw new Unreadable(target.baseDoubt)
    const query = {
      branch: target.baseBranch,
      status: 'completed',
      created: `<=${new Date(target.createdAt).toISOString().slice(0, 19)}Z`
    }
    const lists = (workflows.length > 0 ? workflows : [target.workflowId || undefined]).map(workflow =>
      this.repository.runs(workflow, query, most, 'evidence').catch((error: unknown) => {
        if (typeof workflow !== 'string' || !hasStatus(error, 404)) throw error
        throw new UserError(
          `There is no workflow ${workflow}. In ${this.options.workflowSetting ?? '`baseline-workflows`'}, give its file name, such as nightly.yml.`
        )
      })
    )
    const runs = new Map((await Promise.all(lists)).flat().map(run => [run.id, run]))
    // A fork's branch may have the base's name, and a run of the same commit holds the change itself.
    const isBase = (run: Run): boolean =>
      !isProposal(run) &&
      run.branch === target.baseBranch &&
      run.sha !== target.sha &&
      run.createdAt <= target.createdAt &&
      FINISHED.includes(run.conclusion ?? '')
    return [...runs.values()]
      .filter(isBase)
      .sort((a, b) => b.createdAt - a.createdAt || b.id - a.id)
      .slice(0, most)
  }

  async digests(workflowIds: number[], most: number): Promise<Artifact[]> {
    const { baseBranch, defaultBranch } = this.target
    const lists = await Promise.all(
      workflowIds.map(id => this.repository.artifactsNamed(digestName(id, baseBranch), most))
    )
    // Any run can upload an artifact of any name. A `workflow_run` triage uploads from the default branch.
    const isTrusted = ({ fromFork, branch }: Artifact): boolean =>
      !fromFork && (branch === baseBranch || branch === defaultBranch)
    return lists
      .flat()
      .filter(artifact => isTrusted(artifact) && !artifact.expired)
      .sort((a, b) => b.createdAt - a.createdAt || b.id - a.id)
  }

  jobs(run: Run): Promise<Job[]> {
    if (run.id !== this.target.id) return this.repository.jobs(run.id, 'evidence')
    return this.repository
      .jobs(run.id, 'essential')
      .catch((error: unknown) => Promise.reject(explain(error, `the jobs of run ${run.id}`)))
  }

  artifacts(run: Run): Promise<Artifact[]> {
    return this.repository.artifacts(run.id)
  }

  annotations(job: Job): Promise<string[]> {
    return this.repository.annotations(job.id).catch((error: unknown) => {
      throw hasStatus(error, 403) ? new Unreadable(`${messageOf(error)}; they need the permission checks: read`) : error
    })
  }

  log<T>(job: Job, read: (bytes: Bytes) => Promise<T>): Promise<T> {
    return this.repository.log(job.id, (bytes, size) => {
      if (size && size > LIMITS.logBytes) throw tooLarge(LIMITS.logBytes)
      return read(this.options.progress?.watch(bytes, size) ?? bytes)
    })
  }

  async artifact({ id, expired, sizeBytes, sha256 }: Artifact): Promise<Buffer> {
    if (expired) throw new Unreadable('it has expired')
    if (sizeBytes > LIMITS.artifactBytes) throw tooLarge(LIMITS.artifactBytes)
    return this.repository.artifact(id, async (bytes, size) => {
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
}
