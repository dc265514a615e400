import type { Bisection, Suspect } from '../../model/bisection.ts'
import { unique } from '../../model/collections.ts'
import type { SearchState } from './saved-search.ts'
import { totalOf } from './search/belief.ts'
import type { Decision } from './search/search.ts'
import { evidenceOf } from './sought-failure.ts'

/** Every commit but the good one, with its chance. */
export const suspectsOf = ({ candidates }: SearchState, { chances }: Decision): Suspect[] =>
  candidates
    .map(({ commit, whySkipped }, index) => ({ ...commit, chance: chances[index] ?? 0, skipped: whySkipped }))
    .slice(1)

export function bisectionOf(state: SearchState, decision: Decision, notes: string[], interrupted: boolean): Bisection {
  const { builds } = state
  const candidates = evidenceOf(state)
  const { verdict, first, last, confidence } = decision.conclusion
  const suspects = suspectsOf(state, decision).slice(first - 1, last)
  const commits = unique(suspects.map(({ sha }) => sha))
  const { failures, passes } = totalOf(candidates)
  return {
    schemaVersion: 1,
    verdict,
    commit: verdict === 'found' ? (commits[0] ?? null) : null,
    commits,
    confidence,
    builds,
    runs: failures + passes,
    suspects,
    before: totalOf(candidates.slice(0, Math.min(first, last))),
    after: totalOf(candidates.slice(last)),
    interrupted,
    failure: candidates.findLast(({ failures }) => failures > 0)?.failure,
    notes
  }
}
