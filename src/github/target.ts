import { messageOf, UserError } from '../text/errors.ts'
import type { Run, Target } from '../model/run.ts'
import { hasStatus } from './failures.ts'
import { toRun, type PullJson, type RunJson } from './payloads.ts'
import type { Repository } from './repository.ts'
import type { Need } from './budget.ts'

/** What the event that started the triage already says. */
export interface Hints {
  defaultBranch?: string
  workflowName?: string
  /** The attempt that had ended before the triage began, or that cannot end before it, since it is one of its jobs. */
  settledAttempt?: number
  pull?: { number: number; sha: string; baseBranch: string }
}

/** Says what to change when something that triage cannot do without is refused. */
export function explain(error: unknown, what: string): UserError {
  const advice = hasStatus(error, 401)
    ? 'Check that the token is valid.'
    : hasStatus(error, 403)
      ? 'Give the token the permission `actions: read`.'
      : hasStatus(error, 404)
        ? 'Check the id and the repository, and that the token has `actions: read` on it.'
        : 'Try again later.'
  return new UserError(`Could not read ${what} (${messageOf(error)}). ${advice}`)
}

export async function pullOf(
  repository: Repository,
  json: RunJson,
  run: Run,
  hints: Hints,
  need: Need = 'essential'
): Promise<Hints['pull']> {
  if (hints.pull?.sha === run.sha) return hints.pull
  // The list also holds pull requests that forks have opened from this branch.
  let pull = json.pull_requests?.find(({ base }) => base.repo?.id === json.repository.id)
  if (!run.event.startsWith('pull_request')) return undefined
  if (!pull) {
    // For a fork's run the list is empty.
    const head = `${run.headRepository.split('/')[0]}:${run.branch}`
    const pulls = await repository.list<PullJson>('/pulls', { head, state: 'all' }, need)
    pull = pulls.find(({ head }) => head.sha === run.sha) ?? pulls.find(({ state }) => state === 'open')
  }
  return pull && { number: pull.number, sha: pull.head.sha, baseBranch: pull.base.ref }
}

export async function defaultBranchOf(repository: Repository): Promise<string> {
  return (await repository.get<{ default_branch: string }>('')).default_branch
}

const workflowFileOf = ({ path }: RunJson): string | undefined => path?.replace(/@.*/, '').split('/').at(-1)

/** The workflow's name, which is the same for all its runs. A run's name follows `run-name`. */
async function workflowNameOf(repository: Repository, json: RunJson): Promise<string> {
  const { name, display_title: title } = json
  if (name && title !== undefined && title !== name) return name
  const workflow = await repository
    .get<{ name: string }>(`/actions/workflows/${json.workflow_id}`)
    .catch(() => undefined)
  return workflow?.name ?? workflowFileOf(json) ?? name ?? ''
}

/** The run, with the branch that its change is aimed at: its pull request's or queue's, else the default branch. */
export async function findTarget(repository: Repository, runId: number, hints: Hints): Promise<Target> {
  try {
    const json = await repository.run(runId)
    const run = toRun(json)
    let why = 'none has its branch as head'
    const [pull, defaultBranch, workflowName] = await Promise.all([
      pullOf(repository, json, run, hints).catch(
        (error: unknown) => void (why = `${messageOf(error)}; that needs pull-requests: read`)
      ),
      json.repository.default_branch ?? hints.defaultBranch ?? defaultBranchOf(repository),
      hints.workflowName || workflowNameOf(repository, json)
    ])
    const queued = run.event === 'merge_group' ? /^gh-readonly-queue\/(.+)\/pr-\d+/.exec(run.branch)?.[1] : undefined
    const baseDoubt =
      run.event.startsWith('pull_request') && !pull
        ? `its pull request, and so its base branch, was not found (${why})`
        : undefined
    return {
      ...run,
      workflowName,
      workflowFile: workflowFileOf(json),
      baseDoubt,
      defaultBranch,
      pull: pull?.number,
      headMoved: (pull && pull.sha !== run.sha) || undefined,
      baseBranch: pull?.baseBranch ?? queued ?? defaultBranch
    }
  } catch (error) {
    throw explain(error, `run ${runId} of ${repository.name}`)
  }
}

/** The runs of a pull request's head commit that are worth a triage: each workflow's latest if red, else the most retried. */
export async function runsOfPull(repository: Repository, number: number): Promise<Run[]> {
  const runs = await repository
    .pull(number)
    .then(({ head }) => repository.runs(undefined, { head_sha: head.sha }, 100, 'essential'))
    .catch((error: unknown) => Promise.reject(explain(error, `pull request ${number} of ${repository.name}`)))
  const latest = [
    ...new Map(runs.toSorted((a, b) => a.createdAt - b.createdAt).map(run => [run.workflowId, run])).values()
  ]
  const red = latest.filter(({ conclusion }) => conclusion !== 'success' && conclusion !== 'skipped')
  if (latest.length === 0) throw new UserError(`Pull request ${number} has no workflow run on its head commit yet.`)
  return red.length > 0 ? red : latest.sort((a, b) => b.attempt - a.attempt).slice(0, 1)
}
