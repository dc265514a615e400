import { lanesIn } from '../../judge/compare/base.ts'
import type { Scope } from '../../model/config.ts'
import type { Execution } from '../../model/execution.ts'
import { count, list, quote } from '../../text/phrases.ts'
import type { Target } from '../../model/run.ts'
import type { Base } from './base.ts'

const NAME_ANOTHER = 'name it in `baseline-workflows`, with `baseline-repository` if it is in another repository'

/** One line on why failed jobs have no base to compare with, and which input would give one. `base` is undefined if unlisted. */
export function baseNoteOf(
  target: Target,
  scope: Scope,
  base: Base | undefined,
  failing: Execution[]
): string | undefined {
  const failed = failing.filter(({ green }) => !green)
  if (failed.length === 0) return undefined
  const place = quote(scope.baselineRepository ?? target.baseBranch)
  if (scope.baselineRuns === 0) return 'There is no base, because `baseline-runs` is 0. Set it to 1 or more.'
  if (target.baseDoubt)
    return "There is no base, because the run's pull request was not found. Give `token` the permission `pull-requests: read`."
  if (!base)
    return `There is no base, because the runs of ${place} could not be listed. The gaps say why; \`token\` needs \`actions: read\` there.`
  const compared = base.evidence().base
  if (compared.length === 0) {
    const workflows = scope.baselineWorkflows.length > 0 ? list(scope.baselineWorkflows.map(quote)) : 'this workflow'
    return `There is no base, because ${place} has no earlier finished run of ${workflows}. If another workflow tests it, ${NAME_ANOTHER}.`
  }
  if (compared.some(({ unlisted }) => unlisted)) return undefined
  const present = lanesIn(compared.flatMap(({ executions }) => executions))
  const missing = [...lanesIn(failed)].filter(lane => !present.has(lane))
  if (missing.length === 0) return undefined
  return `There is no base for ${list(missing.map(quote), 2)}, because no such job is in the last ${count(base.listed().length, 'run')} of ${place}. If another workflow runs it, ${NAME_ANOTHER}.`
}
