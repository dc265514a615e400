import type { Artifact, Job, Run } from '../model/run.ts'
import { redact } from '../text/redact.ts'

/** The parts of GitHub's answers that are read, and their mapping to the model. */

interface RepositoryJson {
  id: number
  full_name: string
  default_branch?: string
}

export interface PullJson {
  number: number
  state?: string
  head: { sha: string }
  base: { ref: string; repo?: { id: number } }
}

export interface RunJson {
  id: number
  /** The `run-name`, if the workflow sets one, and else the workflow's name. */
  name?: string | null
  /** The `run-name`, or else the title of the commit or pull request. */
  display_title?: string
  path?: string
  workflow_id: number
  html_url: string
  head_sha: string
  head_branch: string | null
  event: string
  actor?: { type: string } | null
  run_attempt?: number
  status: string | null
  conclusion: string | null
  created_at: string
  repository: RepositoryJson
  head_repository: RepositoryJson | null
  pull_requests?: PullJson[] | null
}

export interface JobJson {
  id: number
  name: string
  run_attempt?: number
  status: string
  conclusion: string | null
  created_at?: string
  started_at: string | null
  completed_at: string | null
  runner_name?: string | null
  labels?: string[]
  html_url: string | null
  steps?: { name: string; conclusion: string | null; started_at?: string | null; completed_at?: string | null }[]
}

export interface CheckRunJson {
  external_id: string | null
  output?: { summary: string | null }
}

export interface ContentsJson {
  type?: string
  sha: string
  encoding?: string
  content?: string
  submodule_git_url?: string
}

export interface ArtifactJson {
  id: number
  name: string
  size_in_bytes: number
  expired: boolean
  created_at: string | null
  digest?: string | null
  workflow_run?: { id: number; repository_id: number; head_repository_id: number; head_branch: string } | null
}

const time = (iso: string | null | undefined): number | undefined => (iso ? Date.parse(iso) : undefined)

export const toRun = (json: RunJson): Run => ({
  id: json.id,
  repository: json.repository.full_name,
  workflowId: json.workflow_id,
  workflowName: json.name ?? '',
  title: json.display_title && redact(json.display_title),
  url: json.html_url,
  sha: json.head_sha,
  branch: json.head_branch ?? '',
  event: json.event,
  ...(json.actor?.type === 'Bot' && { startedByBot: true }),
  attempt: json.run_attempt ?? 1,
  status: json.status ?? '',
  conclusion: json.conclusion,
  createdAt: time(json.created_at) ?? 0,
  headRepository: json.head_repository?.full_name ?? ''
})

export const toJob = (json: JobJson): Job => ({
  id: json.id,
  name: redact(json.name),
  attempt: json.run_attempt ?? 1,
  conclusion: json.status === 'completed' ? (json.conclusion ?? 'failure') : null,
  createdAt: time(json.created_at) ?? 0,
  startedAt: time(json.started_at) ?? 0,
  completedAt: time(json.completed_at) ?? time(json.started_at) ?? 0,
  runner: redact(json.runner_name ?? ''),
  labels: (json.labels ?? []).map(redact),
  url: json.html_url ?? '',
  steps: (json.steps ?? []).map(step => ({
    name: redact(step.name),
    conclusion: step.conclusion,
    startedAt: time(step.started_at),
    completedAt: time(step.completed_at)
  }))
})

export const toArtifact = ({ workflow_run: run, ...json }: ArtifactJson): Artifact => ({
  id: json.id,
  name: redact(json.name),
  sizeBytes: json.size_in_bytes,
  expired: json.expired,
  createdAt: time(json.created_at) ?? 0,
  sha256: json.digest?.replace(/^sha256:/, ''),
  runId: run?.id ?? 0,
  branch: run?.head_branch ?? '',
  fromFork: !run || run.head_repository_id !== run.repository_id
})
