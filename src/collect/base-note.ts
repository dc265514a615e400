import type { Scope } from '../model/config.ts'
import type { Execution, RunEvidence } from '../model/execution.ts'
import { count, list, quote } from '../model/phrases.ts'
import type { Target } from '../model/run.ts'
import { lanesIn } from './base-reader.ts'

interface Search {
  target: Target
  scope: Scope
  /** Undefined if the base's runs could not be listed. */
  compared: RunEvidence[] | undefined
  /** How many base runs had their jobs listed. */
  searchedRuns: number
  failed: Execution[]
}

const NAME_ANOTHER = 'name it in `baseline-workflows`, with `baseline-repository` if it is in another repository'

/** One line on why failed jobs have no base to compare with, and which input would give one. */
export function baseNoteOf({ target, scope, compared, searchedRuns, failed }: Search): string | undefined {
  if (failed.length === 0) return undefined
  const place = quote(scope.baselineRepository ?? target.baseBranch)
  if (scope.baselineRuns === 0) return 'There is no base, because `baseline-runs` is 0. Set it to 1 or more.'
  if (target.baseDoubt)
    return "There is no base, because the run's pull request was not found. Give `token` the permission `pull-requests: read`."
  if (!compared)
    return `There is no base, because the runs of ${place} could not be listed. The gaps say why; \`token\` needs \`actions: read\` there.`
  if (compared.length === 0) {
    const workflows = scope.baselineWorkflows.length > 0 ? list(scope.baselineWorkflows.map(quote)) : 'this workflow'
    return `There is no base, because ${place} has no earlier finished run of ${workflows}. If another workflow tests it, ${NAME_ANOTHER}.`
  }
  if (compared.some(({ unlisted }) => unlisted)) return undefined
  const present = lanesIn(compared.flatMap(({ executions }) => executions))
  const missing = [...lanesIn(failed)].filter(lane => !present.has(lane))
  if (missing.length === 0) return undefined
  return `There is no base for ${list(missing.map(quote), 2)}, because no such job is in the last ${count(searchedRuns, 'run')} of ${place}. If another workflow runs it, ${NAME_ANOTHER}.`
}
