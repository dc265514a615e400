import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { findOwnJob } from '../collect/target/own-job.ts'
import { configOnBranch } from '../collect/sources/github-source.ts'
import { Repository } from '../github/repository.ts'
import { DEFAULT_CONFIG_PATH, type Values } from '../read/settings/settings.ts'
import type { TriageOptions } from '../run-report.ts'
import { readHere } from './settings.ts'

/** The tests wait for these requests. */
const BUDGET = { maxRequests: 30, maxMs: 60_000 }

/**
 * Where the `run` action takes its known issues from. A change could excuse itself with its own copy of the file, so the
 * checkout's counts only on the default branch, or outside a workflow.
 */
export function knownIssuesSource(
  values: Values,
  env: NodeJS.ProcessEnv
): Pick<TriageOptions, 'configFile' | 'jobName'> {
  const here = { ...readHere(env), checkRunId: Number(values.text('check-run-id')) || undefined }
  const path = values.text('config').replace(/^\.\//, '') || DEFAULT_CONFIG_PATH
  const connection = { ...BUDGET, token: values.text('token'), apiUrl: env.GITHUB_API_URL ?? 'https://api.github.com' }
  const connect = (): Repository => new Repository(connection, env.GITHUB_REPOSITORY ?? '')
  // An event such as `workflow_run` has the default branch as its ref, and may have checked out any other.
  const isOnDefault =
    env.GITHUB_REF === `refs/heads/${here.defaultBranch}` &&
    ['push', 'schedule'].includes(here.event) &&
    existsSync(path)
  const branch = here.baseBranch || env.GITHUB_BASE_REF || (isOnDefault ? undefined : here.defaultBranch)
  const configRequired = path !== DEFAULT_CONFIG_PATH
  return {
    configFile: {
      path,
      read: async () => {
        if (branch) return configOnBranch(connect(), branch, { configPath: path, configRequired })
        return configRequired || existsSync(path) ? readFile(path) : undefined
      }
    },
    jobName: async () => findOwnJob(await connect().jobs(here.runId, 'essential'), here)?.name
  }
}
