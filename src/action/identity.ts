import { createHash } from 'node:crypto'
import type { Run } from '../model/run.ts'
import { oneLine } from '../model/plain-text.ts'
import type { ActionSettings } from '../settings/action-settings.ts'
import type { Connect } from './triage.ts'

/** What tells this triage's check and comment from those of others on the same commit. */
export interface Identity {
  name: string
  commentKey: string
  /** Set if other jobs of this attempt may have the same name. */
  sharedId?: string
}

const checkName = (of: string): string => `flake-triage (${oneLine(of).slice(0, 200)})`

/** The runner gives only a job's id, which all jobs of a matrix share. The API has its full name. */
async function ownJobName({ here, check, comment }: ActionSettings, connect: Connect): Promise<string | undefined> {
  if (!here.runner || !(check || comment)) return undefined
  const jobs = await connect()
    .then(repository => repository.jobs(here.runId, 'evidence'))
    .catch(() => [])
  const [job, another] = jobs.filter(({ runner, conclusion }) => runner === here.runner && conclusion === null)
  return another ? undefined : job?.name
}

export async function identityOf(
  { workflowName, workflowId, event }: Run,
  settings: ActionSettings,
  connect: Connect
): Promise<Identity> {
  const { here, paths } = settings
  // One commit may have a run for its push and one for its pull request. A merge queue needs the latter's name.
  const workflow = /^(?:pull_request|merge_group)/.test(event) ? workflowName : `${workflowName}, ${event}`
  if (paths.length === 0) return { name: checkName(workflow), commentKey: String(workflowId) }
  const job = await ownJobName(settings, connect)
  const name = checkName(`${workflow} / ${job ?? here.job}`)
  const commentKey = createHash('sha256').update(name).digest('hex').slice(0, 12)
  return { name, commentKey, sharedId: job ? undefined : `${here.runId}/${here.attempt}` }
}
