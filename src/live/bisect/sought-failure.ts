import { maskNoise } from '../../text/masking.ts'
import type { Candidate, SearchState } from './saved-search.ts'

/**
 * A history holds other failures than the one that is sought: a break that was mended later, or the same fault in other
 * words or under another name. The bad commit shows which one is meant.
 */

const MOST_KEPT = 100

/** A rough likeness is enough, since `countsEveryFailure` makes up for one failure that is taken for two. */
export const symptomOf = (text: string): string => maskNoise(text).replace(/\d+/g, '#').slice(0, 300)

/** What a commit's earlier runs and its latest have shown, each once. */
export const together = <T>(known: T[] = [], seen: T[] = []): T[] =>
  [...new Map([...known, ...seen].map(item => [JSON.stringify(item), item])).values()].slice(0, MOST_KEPT)

export function failsOtherwise({ symptoms }: Candidate, { candidates, countsEveryFailure }: SearchState): boolean {
  const sought = candidates.at(-1)?.symptoms
  return !countsEveryFailure && !!sought && !!symptoms && !symptoms.some(symptom => sought.includes(symptom))
}

/** The commits as the search sees them: a run that fails in another way does not show the sought failure. */
export const evidenceOf = (state: SearchState): Candidate[] =>
  state.candidates.map(candidate =>
    failsOtherwise(candidate, state)
      ? { ...candidate, failures: 0, passes: candidate.passes + candidate.failures }
      : candidate
  )

/** A test of the commit before the culprit that fails as the followed one does, and that the culprit no longer shows. */
export function formerNameOf(before: Candidate, culprit: Candidate): string | undefined {
  if (!before.hidesTest || before.formerName !== culprit.formerName) return undefined
  const stillFailing = new Set(culprit.otherFailures?.map(({ name }) => name))
  return before.otherFailures?.find(
    ({ name, message }) => !stillFailing.has(name) && maskNoise(message) === maskNoise(culprit.failure ?? '')
  )?.name
}
