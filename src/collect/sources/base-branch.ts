import { hasStatus } from '../../github/failures.ts'
import type { Repository } from '../../github/repository.ts'
import { defaultBranchOf } from '../../github/target.ts'
import { groupBy } from '../../model/collections.ts'
import { messageOf, Unreadable, UserError } from '../../text/errors.ts'
import { digestName, isProposal, type Artifact, type Run, type Target } from '../../model/run.ts'

export interface BaseOptions {
  /** `owner/name`, if base runs come from another repository. */
  baseRepository?: string
  /** How the user names workflows, if not in `baseline-workflows`. */
  workflowSetting?: string
}

type Branches = Pick<Target, 'baseBranch' | 'defaultBranch'>

const NIGHTLY_EVENTS = ['schedule', 'workflow_dispatch', 'repository_dispatch']

/** A person, or another repository's event, may have a run test code that is not merged. Its failures excuse nothing. */
const isRoutine = ({ event, startedByBot = false }: Run): boolean =>
  event === 'schedule' || event === 'push' || (event === 'workflow_dispatch' && startedByBot)
export const FINISHED = ['success', 'failure', 'timed_out']
/** Cancelled runs take places in a list, so a short one asks for this many. */
const FEWEST_LISTED = 20
const FEWEST_OF_A_WORKFLOW = 10

export const newestFirst = <T extends { id: number; createdAt: number }>(items: T[]): T[] =>
  items.sort((a, b) => b.createdAt - a.createdAt || b.id - a.id)

/** The branch that a run is compared with, in its own repository or another. */
export class BaseBranch {
  readonly repository: Repository
  private readonly isElsewhere: boolean
  private branches: Promise<Branches> | undefined

  constructor(
    home: Repository,
    private readonly target: Target,
    private readonly options: BaseOptions
  ) {
    const { baseRepository = home.name } = options
    this.isElsewhere = baseRepository.toLowerCase() !== home.name.toLowerCase()
    this.repository = this.isElsewhere ? home.sibling(baseRepository) : home
  }

  /** Its finished runs that began before or after the target, newest first. */
  async runs(workflows: string[], age: 'older' | 'newer', most: number): Promise<Run[]> {
    const { target } = this
    if (target.baseDoubt) throw new Unreadable(target.baseDoubt)
    const { baseBranch: branch } = await this.findBranches()
    const began = `${new Date(target.createdAt).toISOString().slice(0, 19)}Z`
    const query = { branch, status: 'completed', created: `${age === 'older' ? '<=' : '>'}${began}` }
    // A workflow's id holds only in its own repository.
    const sameWorkflow = this.isElsewhere ? target.workflowFile : target.workflowId || undefined
    const lists = (workflows.length > 0 ? workflows : [sameWorkflow]).map(workflow =>
      this.repository.runs(workflow, query, Math.max(most, FEWEST_LISTED), 'evidence').catch((error: unknown) => {
        if (typeof workflow !== 'string' || !hasStatus(error, 404)) throw this.explained(error)
        if (workflows.length === 0) return []
        const setting = this.options.workflowSetting ?? '`baseline-workflows`'
        const where = this.isElsewhere ? ` in ${this.repository.name}` : ''
        throw new UserError(
          `There is no workflow ${workflow}${where}. In ${setting}, give its file name, such as nightly.yml.`
        )
      })
    )
    const runs = new Map((await Promise.all(lists)).flat().map(run => [run.id, run]))
    // A fork's branch may have the base's name. A run of the same commit holds the change itself, unless it is a nightly
    // that tests other code: only its logs can show that.
    const isNightly =
      age === 'older' && !isProposal(target) && NIGHTLY_EVENTS.includes(target.event) && target.branch === branch
    const isBase = (run: Run): boolean =>
      !isProposal(run) &&
      run.branch === branch &&
      (run.sha !== target.sha || (isNightly && isRoutine(run) && run.id !== target.id)) &&
      (run.createdAt <= target.createdAt ? 'older' : 'newer') === age &&
      FINISHED.includes(run.conclusion ?? '')
    const sorted = newestFirst([...runs.values()].filter(isBase))
    // A busy workflow must not crowd a nightly out of the list altogether.
    const ofEach = workflows.length > 1 ? [...groupBy(sorted, run => run.workflowId).values()] : []
    const kept = new Set(ofEach.flatMap(ofWorkflow => ofWorkflow.slice(0, Math.min(most, FEWEST_OF_A_WORKFLOW))))
    for (const ofKind of groupBy(sorted, run => run.sha === target.sha).values())
      for (const run of ofKind.slice(0, most)) kept.add(run)
    return sorted.filter(run => kept.has(run))
  }

  /** The digests that its runs have left, newest first. */
  async digests(workflowIds: number[], most: number): Promise<Artifact[]> {
    const { baseBranch, defaultBranch } = await this.findBranches()
    const lists = await Promise.all(
      workflowIds.map(id => this.repository.artifactsNamed(digestName(id, baseBranch), most))
    )
    // Any run can upload an artifact of any name. A `workflow_run` triage uploads from the default branch.
    const isTrusted = ({ fromFork, branch }: Artifact): boolean =>
      !fromFork && (branch === baseBranch || branch === defaultBranch)
    return newestFirst(lists.flat().filter(artifact => isTrusted(artifact) && !artifact.expired))
  }

  /** In another repository, its default branch stands for the target's. Any other branch must have the same name. */
  private findBranches(): Promise<Branches> {
    const { target } = this
    if (!this.isElsewhere) return Promise.resolve(target)
    return (this.branches ??= defaultBranchOf(this.repository).then(
      defaultBranch => ({
        defaultBranch,
        baseBranch: target.baseBranch === target.defaultBranch ? defaultBranch : target.baseBranch
      }),
      (error: unknown) => Promise.reject(this.explained(error))
    ))
  }

  private explained(error: unknown): Error {
    if (!this.isElsewhere || !hasStatus(error, 401, 403, 404)) return error as Error
    return new Unreadable(
      `the token cannot read ${this.repository.name} (${messageOf(error)}); check \`baseline-repository\`, or give a token with \`actions: read\` on it`
    )
  }
}
