import { Unreadable } from '../text/errors.ts'
import type { Artifact, Job, Run } from '../model/run.ts'
import type { Need } from './budget.ts'
import { Client, type Connection, type Consumer, type Query } from './client.ts'
import { hasStatus } from './failures.ts'
import {
  toArtifact,
  toJob,
  toRun,
  type ArtifactJson,
  type CheckRunJson,
  type ContentsJson,
  type JobJson,
  type PullJson,
  type RunJson
} from './payloads.ts'

const PAGE = 100
/** Large pages of jobs can get 502 on every retry. */
const SMALL_PAGE = 30

const encodePath = (path: string): string => path.split('/').map(encodeURIComponent).join('/')

/** Reads from and writes to one repository. */
export class Repository {
  private readonly root: string
  private jobsPage = PAGE
  private login: Promise<string | undefined> | undefined

  constructor(
    private readonly connection: Connection,
    readonly name: string,
    private readonly client = new Client(connection)
  ) {
    this.root = `/repos/${encodePath(name)}`
  }

  /** Another repository, with the same token and the same budget. */
  sibling(name: string): Repository {
    return new Repository(this.connection, name, this.client)
  }

  requestsLeft(): number {
    return this.client.budget.requestsLeft()
  }

  get<T>(path: string, query: Query = {}, need: Need = 'essential'): Promise<T> {
    return this.client.get<T>(this.root + path, query, need)
  }

  write<T>(method: 'POST' | 'PATCH' | 'DELETE', path: string, body?: object): Promise<T> {
    return this.client.write<T>(method, this.root + path, body)
  }

  /** A list that comes as a bare array, page after page. */
  async list<T>(path: string, query: Query = {}, need: Need = 'essential'): Promise<T[]> {
    const items: T[] = []
    for (let page = 1; items.length === (page - 1) * PAGE; page++)
      items.push(
        ...(await this.client.get<T[]>(this.root + path, { ...query, per_page: PAGE, page }, need, Array.isArray))
      )
    return items
  }

  run(id: number): Promise<RunJson> {
    return this.client.get<RunJson>(`${this.root}/actions/runs/${id}`, {}, 'essential', run => run?.id === id)
  }

  /** The newest runs, of one workflow or of all. */
  async runs(workflow: string | number | undefined, query: Query, most: number, need: Need): Promise<Run[]> {
    const path = workflow === undefined ? '/actions/runs' : `/actions/workflows/${encodeURIComponent(workflow)}/runs`
    const all = { ...query, exclude_pull_requests: true }
    return (await this.counted<RunJson>(path, 'workflow_runs', all, need, { most, size: Math.min(PAGE, most) })).map(
      toRun
    )
  }

  /** The newest runs of a workflow, with the pull requests that GitHub lists for them. */
  runsWithPulls(workflow: number, query: Query): Promise<RunJson[]> {
    return this.counted<RunJson>(`/actions/workflows/${workflow}/runs`, 'workflow_runs', query, 'evidence', {
      most: PAGE
    })
  }

  /** The jobs of every attempt. */
  async jobs(runId: number, need: Need): Promise<Job[]> {
    const size = this.jobsPage
    try {
      const paging = { size, retries: size === PAGE ? 1 : undefined }
      return (await this.counted<JobJson>(`/actions/runs/${runId}/jobs`, 'jobs', { filter: 'all' }, need, paging)).map(
        toJob
      )
    } catch (error) {
      if (error instanceof Unreadable || size === SMALL_PAGE) throw error
      this.jobsPage = SMALL_PAGE
      return this.jobs(runId, need)
    }
  }

  async artifacts(runId: number): Promise<Artifact[]> {
    return (await this.counted<ArtifactJson>(`/actions/runs/${runId}/artifacts`, 'artifacts', {}, 'evidence')).map(
      toArtifact
    )
  }

  async artifactsNamed(name: string, most: number): Promise<Artifact[]> {
    return (await this.counted<ArtifactJson>('/actions/artifacts', 'artifacts', { name }, 'evidence', { most })).map(
      toArtifact
    )
  }

  /** A job's id is also that of its check run. */
  async annotations(jobId: number): Promise<string[]> {
    const annotations = await this.list<{ message: string | null }>(`/check-runs/${jobId}/annotations`, {}, 'evidence')
    return annotations.map(({ message }) => message ?? '')
  }

  /** Whether a record among the jobs is a check run that a step posted. A job's own has a GUID, and no summary but GitHub's. */
  async wasPostedByStep(jobId: number): Promise<boolean> {
    const { external_id: id, output } = await this.get<CheckRunJson>(`/check-runs/${jobId}`, {}, 'evidence')
    const hasOwnSummary = Boolean(output?.summary) && !/^There are \d+ failures/.test(output?.summary ?? '')
    return hasOwnSummary || !/^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(id ?? '')
  }

  log<T>(jobId: number, consume: Consumer<T>): Promise<T> {
    return this.client.download(`${this.root}/actions/jobs/${jobId}/logs`, consume)
  }

  artifact<T>(id: number, consume: Consumer<T>): Promise<T> {
    return this.client.download(`${this.root}/actions/artifacts/${id}/zip`, consume)
  }

  pull(number: number): Promise<PullJson> {
    return this.get<PullJson>(`/pulls/${number}`)
  }

  /** Undefined for an app's token, such as a workflow's. */
  ownLogin(): Promise<string | undefined> {
    return (this.login ??= this.client.get<{ login: string }>('/user', {}, 'essential').then(
      ({ login }) => login,
      (error: Error) => (hasStatus(error, 403, 404) ? undefined : Promise.reject(error))
    ))
  }

  /** The account of an app's token, which only GraphQL tells. An Enterprise Server has that beside `/api/v3`. */
  async appLogin(): Promise<string | undefined> {
    const path = /\/v3\/?$/.test(this.connection.apiUrl) ? '/../graphql' : '/graphql'
    const answer = await this.client
      .write<{ data?: { viewer?: { login: string } } }>('POST', path, { query: '{ viewer { login } }' })
      .catch((error: Error) => (hasStatus(error, 404) ? undefined : Promise.reject(error)))
    return answer?.data?.viewer?.login
  }

  /** A file of any size, on the default branch if there is no `ref`. Undefined if there is no such file. */
  async wholeFile(path: string, ref: string | undefined): Promise<Buffer | undefined> {
    const entry = await this.contents(path, ref, 'essential')
    if (entry?.type !== 'file') return undefined
    // Over 1 MB, the content comes only as a blob.
    const { content = '' } = entry.encoding === 'none' ? await this.get<ContentsJson>(`/git/blobs/${entry.sha}`) : entry
    return Buffer.from(content, 'base64')
  }

  /** Undefined if there is no such file. */
  async file(path: string, ref: string, need: Need): Promise<Buffer | undefined> {
    const entry = await this.contents(path, ref, need)
    return entry?.type === 'file' ? Buffer.from(entry.content ?? '', 'base64') : undefined
  }

  /** The remote of a submodule, and the commit that it points at. Undefined if the path is no submodule. */
  async submodule(path: string, ref: string, need: Need): Promise<{ remote: string; sha: string } | undefined> {
    const entry = await this.contents(path, ref, need)
    return entry?.submodule_git_url ? { remote: entry.submodule_git_url, sha: entry.sha } : undefined
  }

  private contents(path: string, ref: string | undefined, need: Need): Promise<ContentsJson | undefined> {
    return this.get<ContentsJson>(`/contents/${encodePath(path)}`, ref === undefined ? {} : { ref }, need).catch(
      (error: Error) => (hasStatus(error, 404) ? undefined : Promise.reject(error))
    )
  }

  /** A list that comes with its length: the further pages are fetched together, and none may be short. */
  private async counted<T>(
    path: string,
    key: string,
    query: Query,
    need: Need,
    paging: { size?: number; most?: number; retries?: number } = {}
  ): Promise<T[]> {
    type Page = { total_count: number } & Record<string, T[]>
    const { size = PAGE, most, retries } = paging
    const fetchPage = (page: number): Promise<Page> => {
      // Lists of a whole repository change as they are read, so only the lists of one run must match their count.
      const isWhole = (body: Page): boolean =>
        Array.isArray(body?.[key]) &&
        (most !== undefined || body[key].length >= Math.min(size, body.total_count - (page - 1) * size))
      return this.client.get<Page>(this.root + path, { ...query, per_page: size, page }, need, isWhole, retries)
    }
    const first = await fetchPage(1)
    const pages = Math.ceil(Math.min(first.total_count, most ?? Infinity) / size)
    const rest = await Promise.all(Array.from({ length: Math.max(0, pages - 1) }, (_, index) => fetchPage(index + 2)))
    return [first, ...rest].flatMap(page => page[key] ?? [])
  }
}
