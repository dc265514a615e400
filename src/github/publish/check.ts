import { hasStatus } from '../failures.ts'
import type { Repository } from '../repository.ts'
import type { Outcome } from '../../model/report.ts'
import { highestRanked, outranks, readRank, writeRank, type Rank } from './rank.ts'
import { settle, sync } from './sync.ts'

export interface CheckAnnotation {
  path: string
  start_line: number
  end_line: number
  annotation_level: string
  title: string
  message: string
}

/** What a check says, apart from its annotations. */
export interface CheckResult {
  name: string
  sha: string
  rank: Rank
  conclusion: string
  title: string
  summary: string
  url: string
}

export interface Check extends CheckResult {
  annotations: CheckAnnotation[]
  /** Whether other jobs of a matrix add their annotations to the same check. */
  isShared: boolean
}

interface PublishedCheck extends CheckResult {
  id: number
  completedAt: string
}

interface CheckJson {
  id: number
  conclusion: string | null
  external_id: string | null
  details_url: string | null
  completed_at?: string | null
  output: { title: string | null; summary: string | null }
}

export const CONCLUSIONS: Record<Outcome, string> = {
  passed: 'success',
  excused: 'neutral',
  'rerun-needed': 'failure',
  blocking: 'failure'
}
const PER_REQUEST = 50
const MOST_ANNOTATIONS = 200
const OWN_ID = 'flake-triage '

const identity = ({ path, start_line, annotation_level, title }: CheckAnnotation): string =>
  [path, start_line, annotation_level, title].join('\n')

/** The checks of this name that triages have put on the commit, the last one first. */
export async function publishedChecks(repository: Repository, name: string, sha: string): Promise<PublishedCheck[]> {
  const query = { check_name: name, filter: 'all', per_page: 100 }
  const { check_runs } = await repository.get<{ check_runs: CheckJson[] }>(`/commits/${sha}/check-runs`, query)
  return check_runs
    .filter(({ external_id }) => external_id?.startsWith(OWN_ID))
    .sort((a, b) => b.id - a.id)
    .map(({ id, external_id, conclusion, output, details_url, completed_at }) => ({
      id,
      name,
      sha,
      rank: readRank(external_id?.slice(OWN_ID.length)),
      conclusion: conclusion ?? CONCLUSIONS.blocking,
      title: output.title ?? '',
      summary: output.summary ?? '',
      url: details_url ?? '',
      completedAt: completed_at ?? ''
    }))
}

async function annotationsOf(repository: Repository, { id }: PublishedCheck): Promise<CheckAnnotation[]> {
  const listed = await repository.list<CheckAnnotation>(`/check-runs/${id}/annotations`)
  return listed.map(({ path, start_line, end_line, annotation_level, title, message }) => {
    return { path, start_line, end_line, annotation_level, title, message }
  })
}

/** Makes a check, or updates the one with the id `existing`. */
async function send(
  repository: Repository,
  { name, sha, rank, conclusion, title, summary, url }: CheckResult,
  annotations: CheckAnnotation[],
  existing?: number
): Promise<void> {
  const fields = { name, external_id: OWN_ID + writeRank(rank), status: 'completed', conclusion }
  const left = [...annotations]
  let id = existing
  do {
    const output = { title, summary, annotations: left.splice(0, PER_REQUEST) }
    const body = { ...fields, details_url: url || undefined, output }
    if (id === undefined) id = (await repository.write<CheckJson>('POST', '/check-runs', { ...body, head_sha: sha })).id
    else await repository.write('PATCH', `/check-runs/${id}`, body)
  } while (left.length > 0)
}

/** Only a check of the same rank is ever updated, so a write that lands late cannot destroy a newer result. */
async function bringUpToDate(repository: Repository, check: Check, published?: PublishedCheck[]): Promise<void> {
  const wanted = check.annotations.slice(0, MOST_ANNOTATIONS)
  const newest = highestRanked(published ?? (await publishedChecks(repository, check.name, check.sha)))
  if (!newest || outranks(check.rank, newest.rank)) return send(repository, check, wanted)
  if (outranks(newest.rank, check.rank)) return

  // An annotation cannot be taken back. A new check of the same name replaces one that holds any that are now wrong.
  const present = new Set((await annotationsOf(repository, newest)).map(identity))
  const current = new Set(wanted.map(identity))
  if (!check.isShared && [...present].some(key => !current.has(key))) return send(repository, check, wanted)
  try {
    const missing = wanted.filter(annotation => !present.has(identity(annotation)))
    await send(repository, check, missing, newest.id)
  } catch (error) {
    // GitHub lets a token update only the checks that its own app made.
    if (!hasStatus(error, 403)) throw error
    await send(repository, check, wanted)
  }
}

/** GitHub shows the last check of a name. If an older result landed after the newest, this publishes the newest again. */
async function uncoverNewest(repository: Repository, { name, sha }: Check): Promise<'settled' | 'changed'> {
  const checks = await publishedChecks(repository, name, sha)
  const newest = highestRanked(checks)
  if (!newest) return 'settled'
  const older = checks.filter(({ rank }) => outranks(newest.rank, rank))
  if (!older.some(({ id, completedAt }) => id > newest.id || completedAt > newest.completedAt)) return 'settled'
  await send(repository, newest, await annotationsOf(repository, newest))
  return 'changed'
}

/** Leaves the newest result as the commit's check of this name. `published` saves the first attempt a request. */
export async function publishCheck(repository: Repository, check: Check, published?: PublishedCheck[]): Promise<void> {
  await sync(attempt => bringUpToDate(repository, check, attempt === 1 ? published : undefined))
  await settle(() => uncoverNewest(repository, check))
}
