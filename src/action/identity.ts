import { createHash } from 'node:crypto'
import { oneLine } from '../text/plain-text.ts'
import type { Triage } from '../pipeline.ts'
import { rankOf, type Rank } from '../github/publish/rank.ts'
import type { ActionSettings } from './settings.ts'
import type { Connect } from './triage.ts'

/** What tells this triage's check and comment from those of others on the same commit. */
export interface Identity {
  name: string
  commentKey: string
  /** Whether other jobs of this attempt may have the same name. */
  isShared: boolean
  rank: Rank
}

const checkName = (of: string): string => `flake-triage (${oneLine(of).slice(0, 200)})`

/** The runner gives only a job's id, which all jobs of a matrix share. The API has its full name. */
async function ownJobName({ here }: ActionSettings, connect: Connect): Promise<string | undefined> {
  if (!here.runner) return undefined
  const jobs = await connect()
    .then(repository => repository.jobs(here.runId, 'evidence'))
    .catch(() => [])
  const [job, another] = jobs.filter(({ runner, conclusion }) => runner === here.runner && conclusion === null)
  return another ? undefined : job?.name
}

export async function identityOf(
  { evidence: { run }, report }: Triage,
  settings: ActionSettings,
  connect: Connect
): Promise<Identity> {
  const { workflowName, workflowId, event } = run
  const { here, paths } = settings
  // One commit may have a run for its push and one for its pull request. A merge queue needs the latter's name.
  const workflow = /^(?:pull_request|merge_group)/.test(event) ? workflowName : `${workflowName}, ${event}`
  if (paths.length === 0)
    return { name: checkName(workflow), commentKey: String(workflowId), isShared: false, rank: rankOf(run) }
  const job = await ownJobName(settings, connect)
  const name = checkName(`${workflow} / ${job ?? here.job}`)
  const commentKey = createHash('sha256').update(name).digest('hex').slice(0, 12)
  return { name, commentKey, isShared: !job, rank: rankOf(run, job ? undefined : report.outcome) }
}
