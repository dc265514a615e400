import { basename } from 'node:path'
import type { Gaps } from '../collect/gaps.ts'
import type { Collector } from '../collect/collector.ts'
import type { Run } from '../model/run.ts'
import { loadConfig } from '../pipeline.ts'
import { DEFAULT_CONFIG_PATH } from '../read/settings/settings.ts'
import type { Arguments } from './arguments.ts'
import { localConfig } from './commands/config.ts'
import { progressBar } from './console.ts'
import type { Repository } from '../github/repository.ts'

const ADDRESS = /^(?:https?:\/\/([^/]+)\/)?(\w[\w.-]*\/[\w.-]+?)(?:\.git)?\/?$/i

export interface RepositoryAddress {
  name: string
  host?: string
}

/** Reads `owner/name`, or the URL of a repository. */
export function repositoryAt(operand: string): RepositoryAddress | undefined {
  const [, host, name] = ADDRESS.exec(operand) ?? []
  return name ? { name, host: host?.toLowerCase() } : undefined
}

/** Lists the runs that the flags ask for, newest first. */
export async function openRuns(
  { name, host }: RepositoryAddress,
  args: Arguments,
  gaps: Gaps
): Promise<{ collector: Collector; runs: Run[]; repository: Repository; workflows: string[] }> {
  const { flags, settings } = args
  const [{ connect }, { openBranch }] = await Promise.all([
    import('./connect.ts'),
    import('../collect/sources/branch.ts')
  ])
  const workflows = (flags.workflow ?? []).flatMap(list => list.split(',')).map(path => basename(path.trim()))
  const repository = connect(name, args, host)
  const { source, runs } = await openBranch(
    repository,
    { name: flags.branch, pulls: settings.historyPulls, workflows, most: settings.historyRuns },
    { configPath: DEFAULT_CONFIG_PATH, configRequired: false, progress: progressBar(), workflowSetting: '--workflow' }
  )
  const file = settings.config ? localConfig(settings) : { path: DEFAULT_CONFIG_PATH, read: () => source.config() }
  return { collector: { source, gaps, config: await loadConfig(file, gaps) }, runs, repository, workflows }
}
