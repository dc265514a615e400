import { decodeText } from '../text/decoding.ts'
import { existsSync, readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { localRun } from '../collect/files/from-files.ts'
import type { Repository } from '../github/repository.ts'
import { UserError } from '../text/errors.ts'
import type { DeclaredJob } from '../model/run.ts'
import { today, triageFiles, triageRun, type RunOptions, type Triage } from '../pipeline.ts'
import type { ActionSettings } from './settings.ts'
import { DEFAULT_CONFIG_PATH } from '../read/settings/settings.ts'
import { filesMatching } from '../collect/files/local-files.ts'

/** The share of `max-minutes` that GitHub gets to catch up with jobs that have just ended: 30 s by default. */
const SETTLE_SHARE = 1 / 20

/** Opens the API on first use: reading files needs none. */
export type Connect = () => Promise<Repository>

export const configOptions = ({ config }: ActionSettings): { configPath: string; configRequired: boolean } => {
  const configPath = config.replace(/^\.\//, '') || DEFAULT_CONFIG_PATH
  return { configPath, configRequired: configPath !== DEFAULT_CONFIG_PATH }
}

export async function triagePaths(settings: ActionSettings, connect: Connect): Promise<Triage> {
  const { here, repository } = settings
  const options = configOptions(settings)
  const read = async (): Promise<Uint8Array | undefined> => {
    const path = resolve(here.workspace, options.configPath)
    if (!existsSync(path) && !options.configRequired) return undefined
    // A pull request's checkout holds its own copy, with which it could excuse itself.
    if (here.baseBranch)
      return (await import('../collect/sources/github-source.ts')).configOnBranch(
        await connect(),
        here.baseBranch,
        options
      )
    if (existsSync(path)) return readFileSync(path)
    throw new UserError(`There is no config file ${options.configPath}. Change the input \`config\`.`)
  }
  const { runId: id, attempt, sha, event, runUrl: url, workflow: workflowName } = here
  const run = { ...localRun(), id, attempt, sha, event, url, workflowName, repository, pull: here.pull?.number }
  const attempts = [await filesMatching(settings.paths, here.workspace)]
  return triageFiles({ job: here.job, attempts, base: [], run }, { path: options.configPath, read })
}

/** The jobs of the running workflow's file. If the triage is in a called workflow, that file lacks the ids in `needs`. */
async function readDeclaredJobs(
  { here, needs = {} }: ActionSettings,
  repository: Repository
): Promise<DeclaredJob[] | undefined> {
  const { workflowFile: file } = here
  const bytes = file && (await repository.sibling(file.repository).file(file.path, file.sha, 'evidence'))
  const jobs = bytes && (await import('../collect/workflow/workflow-file.ts')).parseWorkflowJobs(decodeText(bytes))
  return [here.job, ...Object.keys(needs)].every(id => jobs?.some(job => job.id === id)) ? jobs : undefined
}

export async function triageThroughApi(
  settings: ActionSettings,
  connect: Connect,
  whenJudged: RunOptions['whenJudged']
): Promise<Triage> {
  const { here, runId, scope, needs, maxMs, workflowName, settledAttempt } = settings
  const [repository, { GithubSource }] = await Promise.all([connect(), import('../collect/sources/github-source.ts')])
  const options = { ...configOptions(settings), baseRepository: scope.baselineRepository }
  const source = await GithubSource.open(repository, runId, { ...here, workflowName, settledAttempt }, options)
  const config = { path: options.configPath, read: (): ReturnType<typeof source.config> => source.config() }
  const inside = {
    ...{ job: here.job, checkRunId: here.checkRunId, runner: here.runner, needs, settleMs: maxMs * SETTLE_SHARE },
    declaredJobs: () => readDeclaredJobs(settings, repository).catch(() => undefined)
  }
  return triageRun(source, {
    scope,
    config,
    date: today(),
    inside: settings.insideRun ? inside : undefined,
    whenJudged
  })
}
