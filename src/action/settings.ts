import { existsSync, readFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { UserError } from '../text/errors.ts'
import { readNeeds } from './needs.ts'
import { readSettings, REPOSITORY_NAME, Values, type Settings } from '../read/settings/settings.ts'

interface Payload {
  repository?: { default_branch?: string }
  pull_request?: { number: number; head: { sha: string }; base: { ref: string } }
  merge_group?: { base_ref: string }
  workflow_run?: { id: number; status?: string; run_attempt?: number }
  /** In a `workflow_run` event, the workflow that ran. Other events give a path or nothing. */
  workflow?: { id?: number; name?: string }
}

/** The job that the action runs in. */
export interface Here {
  runId: number
  attempt: number
  job: string
  checkRunId?: number
  runner?: string
  /** Where the workflow's file is. */
  workflowFile?: { repository: string; path: string; sha: string }
  workflow: string
  event: string
  sha: string
  runUrl: string
  workspace: string
  temp: string
  defaultBranch?: string
  /** The branch that a pull request or merge queue entry is aimed at. */
  baseBranch?: string
  pull?: { number: number; sha: string; baseBranch: string }
}

export interface ActionSettings extends Settings {
  mode: 'triage' | 'history'
  token: string
  apiUrl: string
  repository: string
  runId: number
  /** Whether the action runs in a job of the run that it triages. */
  insideRun: boolean
  /** The result of each needed job, by its id. */
  needs?: Record<string, string>
  paths: string[]
  quarantine: string[]
  tickets: boolean
  check: boolean
  comment: boolean
  rerun: boolean
  html: boolean
  maxAttempts: number
  reportFile: string
  /** The name of the run's workflow, if the event gives it. */
  workflowName?: string
  /** The run's attempt, if the action runs in it or was started by its end. */
  settledAttempt?: number
  here: Here
}

function workflowFileOf({
  GITHUB_WORKFLOW_REF: ref = '',
  GITHUB_WORKFLOW_SHA: sha
}: NodeJS.ProcessEnv): Here['workflowFile'] {
  const [, repository, path] = /^([^/]+\/[^/]+)\/([^@]+)@/.exec(ref) ?? []
  return repository && path && sha ? { repository, path, sha } : undefined
}

function hereOf(env: NodeJS.ProcessEnv, { repository, pull_request: pull, merge_group: group }: Payload): Here {
  const runId = Number(env.GITHUB_RUN_ID ?? 0)
  return {
    runId,
    attempt: Number(env.GITHUB_RUN_ATTEMPT ?? 1),
    job: env.GITHUB_JOB ?? 'tests',
    runner: env.RUNNER_NAME,
    workflowFile: workflowFileOf(env),
    workflow: env.GITHUB_WORKFLOW ?? '',
    event: env.GITHUB_EVENT_NAME ?? '',
    sha: pull?.head.sha ?? env.GITHUB_SHA ?? '',
    runUrl: env.GITHUB_SERVER_URL ? `${env.GITHUB_SERVER_URL}/${env.GITHUB_REPOSITORY}/actions/runs/${runId}` : '',
    workspace: env.GITHUB_WORKSPACE ?? process.cwd(),
    temp: env.RUNNER_TEMP ?? tmpdir(),
    defaultBranch: repository?.default_branch,
    baseBranch: pull?.base.ref ?? group?.base_ref.replace('refs/heads/', ''),
    pull: pull && { number: pull.number, sha: pull.head.sha, baseBranch: pull.base.ref }
  }
}

const readPayload = ({ GITHUB_EVENT_PATH: path }: NodeJS.ProcessEnv): Payload =>
  (path && existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {}) as Payload

export const readHere = (env: NodeJS.ProcessEnv): Here => hereOf(env, readPayload(env))

export function readActionSettings(getInput: (name: string) => string, env: NodeJS.ProcessEnv): ActionSettings {
  const values = new Values(getInput, name => `The input \`${name}\``)
  const payload = readPayload(env)
  // A server that does not know the default's expression leaves the input without a number.
  const here = { ...hereOf(env, payload), checkRunId: Number(values.text('check-run-id')) || undefined }
  const repository = values.text('repository') || (env.GITHUB_REPOSITORY ?? '')
  const elsewhere = repository.toLowerCase() !== (env.GITHUB_REPOSITORY ?? '').toLowerCase()
  const mode = values.choice('mode', ['triage', 'history'], 'triage')
  const paths = values.list('paths')
  const token = values.text('token')
  if (paths.length === 0) {
    if (!REPOSITORY_NAME.test(repository)) values.refuse('repository', 'of the form owner/name')
    if (!token) throw new UserError("The input `token` is empty. Leave it out to use the workflow's own token.")
    if (elsewhere && mode === 'triage' && !values.text('run-id'))
      throw new UserError('With the input `repository`, give `run-id` too.')
  } else if (values.text('run-id') || mode === 'history') {
    throw new UserError('The input `paths` reads files in place of a run. Leave out `run-id` and `mode`, or `paths`.')
  }
  const runId = paths.length > 0 ? here.runId : values.whole('run-id', payload.workflow_run?.id ?? here.runId, 1)
  const insideRun = !elsewhere && runId === here.runId
  const triggering = !elsewhere && runId === payload.workflow_run?.id ? payload.workflow_run : undefined
  const endedAttempt = triggering?.status === 'completed' ? triggering.run_attempt : undefined
  const needs = readNeeds(values.text('needs'))
  if (Object.keys(needs ?? {}).length > 0 && (!insideRun || paths.length > 0 || mode === 'history'))
    throw new UserError('The input `needs` is only for a job that triages its own run. Leave it out here.')
  return {
    ...readSettings(values),
    ...{ mode, token, repository, paths, runId, insideRun, needs },
    apiUrl: env.GITHUB_API_URL ?? 'https://api.github.com',
    quarantine: values.list('quarantine'),
    tickets: values.flag('tickets', false),
    check: values.flag('check', true),
    comment: values.flag('comment', false),
    rerun: values.flag('rerun', false),
    html: values.flag('html', false),
    maxAttempts: values.whole('max-attempts', 3, 1, 50),
    reportFile: resolve(here.workspace, values.text('report-file') || join(here.temp, 'flake-triage-report.json')),
    workflowName: insideRun ? here.workflow : runId === payload.workflow_run?.id ? payload.workflow?.name : undefined,
    settledAttempt: insideRun ? here.attempt : endedAttempt,
    here: elsewhere ? { ...here, defaultBranch: undefined, pull: undefined } : here
  }
}
