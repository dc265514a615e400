import type { Repository } from '../../github/repository.ts'
import { defaultBranchOf, explain } from '../../github/target.ts'
import { UserError } from '../../text/errors.ts'
import type { Run, Target } from '../../model/run.ts'
import { GithubSource, type GithubOptions } from './github-source.ts'
import type { Source } from './source.ts'
import { fits } from '../../text/names.ts'
import { FINISHED, newestFirst } from './base-branch.ts'

/** Runs of other events, such as a triage's `workflow_run`, belong to the default branch but do not test it. */
const TESTING_EVENTS = ['push', 'schedule', 'workflow_dispatch', 'repository_dispatch']
/** GitHub lists no more than this many runs for one query. */
const MOST_LISTED = 1000

export interface Branch {
  /** Its target stands for the branch as it is now, so every run so far counts as a base run. */
  source: Source
  /** Newest first. */
  runs: Run[]
}

export interface BranchChoice {
  /** The default branch if absent. */
  name?: string
  /** A pattern of branch names. If given, the runs are those of pull requests from such branches. */
  pulls?: string
  /** None means all. */
  workflows: string[]
  most: number
}

/** The finished runs of pull requests from the repository's own branches with such names, newest first. */
async function runsOfBranchesLike(
  repository: Repository,
  pattern: string,
  workflows: string[],
  most: number
): Promise<Run[]> {
  const query = { event: 'pull_request', status: 'completed' }
  const lists = (workflows.length > 0 ? workflows : [undefined]).map(workflow =>
    repository.runs(workflow, query, MOST_LISTED, 'evidence')
  )
  // Anyone can give a fork's branch such a name.
  const isWanted = (run: Run): boolean =>
    fits(pattern, run.branch) && run.headRepository === run.repository && FINISHED.includes(run.conclusion ?? '')
  return newestFirst((await Promise.all(lists)).flat().filter(isWanted)).slice(0, most)
}

export async function openBranch(
  repository: Repository,
  { name, pulls, workflows, most }: BranchChoice,
  options: GithubOptions
): Promise<Branch> {
  try {
    const defaultBranch = await defaultBranchOf(repository)
    const branch = name || defaultBranch
    const target: Target = {
      ...{ id: 0, workflowId: 0, workflowName: '', url: '', sha: '', event: '', attempt: 1, status: '' },
      ...{ repository: repository.name, headRepository: repository.name, conclusion: null, createdAt: Date.now() },
      ...{ branch: pulls || branch, baseBranch: branch, defaultBranch }
    }
    const source = new GithubSource(repository, target, options)
    if (pulls) return { source, runs: await runsOfBranchesLike(repository, pulls, workflows, most) }
    // Cancelled runs and those of other events take places in the list.
    const runs = await source.baseRuns(workflows, Math.min(MOST_LISTED, Math.max(100, most * 3)))
    const testing = runs.filter(({ event }) => workflows.length > 0 || TESTING_EVENTS.includes(event))
    return { source, runs: testing.slice(0, most) }
  } catch (error) {
    throw error instanceof UserError ? error : explain(error, `the runs of ${repository.name}`)
  }
}
