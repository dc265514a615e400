import { groupBy } from '../model/collections.ts'
import type { PullRun, Target } from '../model/run.ts'
import { toRun } from './payloads.ts'
import type { Repository } from './repository.ts'
import { pullOf } from './target.ts'

const headOf = ({ headRepository, branch }: Pick<Target, 'headRepository' | 'branch'>): string =>
  `${headRepository}:${branch}`

/** The workflow's newest failed run for each other pull request since a time, unless a later run has passed. */
export async function otherRedPulls(
  repository: Repository,
  target: Target,
  since: number,
  most: number
): Promise<PullRun[]> {
  const event = target.event.startsWith('pull_request') ? target.event : 'pull_request'
  const created = `>${new Date(since).toISOString().slice(0, 19)}Z`
  const listed = await repository.runsWithPulls(target.workflowId, { event, status: 'completed', created })
  const finished = listed
    .map(json => ({ json, run: toRun(json) }))
    .filter(({ run }) => run.createdAt > since && /^(?:success|failure|timed_out)$/.test(run.conclusion ?? ''))
    .filter(({ run }) => run.sha !== target.sha && headOf(run) !== headOf(target))
    .sort((a, b) => b.run.createdAt - a.run.createdAt)
  const red = [...groupBy(finished, ({ run }) => headOf(run)).values()]
    .map(([newest]) => newest)
    .filter(({ run }) => run.conclusion !== 'success')
  const withPulls = red.slice(0, most).map(async ({ json, run }) => {
    const pull = await pullOf(repository, json, run, {}, 'evidence').catch(() => undefined)
    return pull && pull.number !== target.pull && pull.baseBranch === target.baseBranch
      ? [{ ...run, pull: pull.number }]
      : []
  })
  return (await Promise.all(withPulls)).flat()
}
