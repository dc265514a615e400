import { groupBy, unique } from '../model/collections.ts'
import type { Gap } from '../model/execution.ts'
import { count, list, number, percent, quote, shortDay } from '../model/phrases.ts'
import type { Finding, Report, Sighting } from '../model/report.ts'

export const RESULT_WORDS: Record<Sighting['result'], string> = {
  failed: 'failed',
  passed: 'passed',
  retried: 'failed, then passed',
  slow: 'slow',
  'not-run': 'not run',
  unread: 'not read'
}

export interface Grid {
  head: string[]
  rows: { host: string; cells: ({ result: Sighting['result']; url: string } | undefined)[] }[]
}

/** A test's results as a table, with a row per host and a column per attempt. */
export function gridOf(sightings: Sighting[], { executions }: Report): Grid {
  const attempts = unique(sightings.map(({ attempt }) => attempt))
  const rows = [...groupBy(sightings, ({ host }) => host)].map(([host, group]) => ({
    host,
    cells: attempts.map(attempt => {
      const sighting = group.find(sighting => sighting.attempt === attempt)
      return sighting && { result: sighting.result, url: executions.find(({ id }) => id === sighting.id)?.url ?? '' }
    })
  }))
  return { head: ['Host', ...attempts.map(attempt => `Attempt ${attempt}`)], rows }
}

/** The sentences that a finding adds to its reason. */
export function remarksOf({ past, clues }: Finding): string[] {
  // The reason already mentions a few clean base runs.
  if (!past || (past.failedRuns === 0 && past.runs <= 5)) return clues
  const since = past.since.startsWith('1970') ? '' : ` since ${shortDay(past.since)}`
  const interval = `${percent(past.low).slice(0, -1)} to ${percent(past.high)}`
  return [
    ...clues,
    `It failed ${number(past.failedRuns)} of ${count(past.runs, 'run')} on the base${since} (${interval}).`
  ]
}

/** Gaps with the same reason share a sentence. */
export const gapSentences = (gaps: Gap[]): string[] =>
  [...groupBy(gaps, ({ why }) => why)].map(
    ([why, group]) =>
      `${list(
        group.map(({ what }) => quote(what)),
        3
      )}: ${quote(why)}`
  )
