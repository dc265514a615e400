/** What GitHub says of a run, before any log or report is read. Times are epoch milliseconds. */

export interface Run {
  id: number
  repository: string
  workflowId: number
  workflowName: string
  /** Its `run-name`, or else the title of its commit or pull request. */
  title?: string
  url: string
  sha: string
  branch: string
  event: string
  /** Set if an app or a workflow started it, and no person. */
  startedByBot?: boolean
  attempt: number
  status: string
  conclusion: string | null
  createdAt: number
  /** `owner/name` of the repository that holds the commit; a fork's differs from `repository`. */
  headRepository: string
}

/** The run to triage, with the branch that its change is aimed at. */
export interface Target extends Run {
  baseBranch: string
  defaultBranch: string
  pull?: number
  /** Set if its pull request has had another push since. */
  headMoved?: boolean
  /** The name of its workflow's file. */
  workflowFile?: string
  /** Set, with the reason, when the base branch is only a guess. Nothing may then be excused by the base. */
  baseDoubt?: string
}

/** A run of another pull request. */
export interface PullRun extends Run {
  pull: number
}

export interface Step {
  name: string
  conclusion: string | null
  startedAt?: number
  completedAt?: number
}

/** One job in one attempt. */
export interface Job {
  id: number
  name: string
  attempt: number
  /** Null while the job is queued or running. */
  conclusion: string | null
  createdAt: number
  startedAt: number
  completedAt: number
  runner: string
  labels: string[]
  url: string
  steps: Step[]
  /** Set if it is known to be no job, but a check run that a step posted. */
  postedByStep?: boolean
}

/** A check run that a step posted shows up among the jobs, with no runner, label or step. */
export const looksLikeCheckRun = (job: Job): boolean =>
  job.steps.length === 0 &&
  job.runner === '' &&
  job.labels.length === 0 &&
  job.conclusion !== 'cancelled' &&
  job.conclusion !== 'skipped'

/** A job as its workflow file declares it. */
export interface DeclaredJob {
  id: string
  /** It may hold expressions. */
  name: string
  /** Whether it can be red while `needs` calls it a success. */
  mayContinueOnError: boolean
  /** Whether its `if`, or that of a job that it needs, is false for the run whatever the other jobs do. */
  isRuledOut: boolean
  /** Empty if it calls another workflow. */
  steps: DeclaredStep[]
}

/** A step as its workflow file declares it. It has either an action that it `uses`, or a script. */
export interface DeclaredStep {
  name: string
  isRuledOut: boolean
  uses?: string
  script?: string[]
  shell?: string
}

export interface Artifact {
  id: number
  name: string
  sizeBytes: number
  expired: boolean
  createdAt: number
  sha256?: string
  runId: number
  branch: string
  fromFork: boolean
}

/** Whether the run tests a change that is not on a branch of this repository yet. */
export const isProposal = ({ event, repository, headRepository }: Run): boolean =>
  /^(?:pull_request|merge_group)/.test(event) || headRepository.toLowerCase() !== repository.toLowerCase()

/** A fork's run that a maintainer has not yet allowed to start. */
export const awaitsApproval = ({ conclusion }: Run): boolean => conclusion === 'action_required'

/** One artifact name per workflow and branch, so that one request lists the digests of a base. */
export const digestName = (workflowId: number, branch: string | undefined): string =>
  `flake-triage-digest-${workflowId}-${branch?.replace(/[^\w.-]/g, '_').slice(0, 100) ?? 'proposal'}`
