import { groupBy } from '../model/collections.ts'
import type { Gap } from '../model/execution.ts'
import { count, list, number, percent, quote, shortDay } from '../text/phrases.ts'
import type { Finding } from '../model/report.ts'

/** The sentences that a finding adds to its reason. */
export function remarksOf({ past, clues, verdict }: Finding): string[] {
  // The reason already mentions a few clean base runs.
  if (!past || (past.failedRuns === 0 && past.runs <= 5)) return clues
  const since = past.since.startsWith('1970') ? '' : ` since ${shortDay(past.since)}`
  const record = `It failed ${number(past.failedRuns)} of ${count(past.runs, 'run')} on the base branch${since}`
  // A test that broke at one commit has no failure rate.
  if (verdict === 'preexisting') return [...clues, `${record}.`]
  const range = `${percent(past.low).slice(0, -1)} to ${percent(past.high)}`
  return [...clues, `${record}, so its failure rate there is probably ${range}.`]
}

/** Gaps with the same reason share a sentence. */
export const gapSentences = (gaps: Gap[]): string[] =>
  [...groupBy(gaps, ({ why }) => why)].map(([why, group]) => {
    const files = group.map(({ what }) => quote(what))
    return `${list(files, 3)}: ${quote(why)}`
  })
