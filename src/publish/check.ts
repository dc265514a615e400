import { hasStatus } from '../github/failures.ts'
import type { Repository } from '../github/repository.ts'
import type { Outcome } from '../model/report.ts'
import { sync } from './sync.ts'

export interface CheckAnnotation {
  path: string
  start_line: number
  end_line: number
  annotation_level: string
  title: string
  message: string
}

export interface Check {
  name: string
  sha: string
  outcome: Outcome
  title: string
  summary: string
  url: string
  annotations: CheckAnnotation[]
  /** Jobs of one attempt that share a check, as those of a matrix do, give the same id. The worst result is kept. */
  sharedId?: string
}

interface CheckJson {
  id: number
  conclusion: string | null
  external_id?: string | null
}

const CONCLUSIONS: Record<Outcome, string> = {
  passed: 'success',
  excused: 'neutral',
  'rerun-needed': 'failure',
  blocking: 'failure'
}
const BY_SEVERITY = ['success', 'neutral', 'failure']
const PER_REQUEST = 50
const MOST_ANNOTATIONS = 200
const OWN_ID = 'flake-triage'

const identity = ({ path, start_line, annotation_level, title }: CheckAnnotation): string =>
  [path, start_line, annotation_level, title].join('\n')

async function bringUpToDate(repository: Repository, check: Check): Promise<void> {
  const { name, sha, title, summary, sharedId } = check
  const wanted = check.annotations.slice(0, MOST_ANNOTATIONS)
  const listed = await repository.get<{ check_runs: CheckJson[] }>(`/commits/${sha}/check-runs`, { check_name: name })
  const [latest] = listed.check_runs
    .filter(({ external_id }) => external_id?.startsWith(OWN_ID))
    .sort((a, b) => b.id - a.id)
  const present = new Set(
    latest ? (await repository.list<CheckAnnotation>(`/check-runs/${latest.id}/annotations`)).map(identity) : []
  )
  const external_id = sharedId ? `${OWN_ID} ${sharedId}` : OWN_ID
  const shared = sharedId !== undefined && latest?.external_id === external_id
  const conclusion = CONCLUSIONS[check.outcome]
  if (shared && BY_SEVERITY.indexOf(latest.conclusion ?? '') > BY_SEVERITY.indexOf(conclusion)) return
  // An annotation cannot be taken back. A new check of the same name replaces one that holds any that are now wrong.
  const current = new Set(wanted.map(identity))
  const isReusable = latest !== undefined && (shared || [...present].every(key => current.has(key)))

  const send = async (existing: number | undefined, annotations: CheckAnnotation[]): Promise<void> => {
    const [left, details_url] = [[...annotations], check.url || undefined]
    let id = existing
    do {
      const output = { title, summary, annotations: left.splice(0, PER_REQUEST) }
      const body = { name, external_id, status: 'completed', conclusion, details_url, output }
      if (id === undefined)
        id = (await repository.write<CheckJson>('POST', '/check-runs', { ...body, head_sha: sha })).id
      else await repository.write('PATCH', `/check-runs/${id}`, body)
    } while (left.length > 0)
  }
  if (!isReusable) return send(undefined, wanted)
  try {
    await send(
      latest.id,
      wanted.filter(annotation => !present.has(identity(annotation)))
    )
  } catch (error) {
    // GitHub lets a token update only the checks that its own app made.
    if (!hasStatus(error, 403)) throw error
    await send(undefined, wanted)
  }
}

/** One check on the commit, updated in place. */
export const publishCheck = (repository: Repository, check: Check): Promise<void> =>
  sync(() => bringUpToDate(repository, check))
