import { groupBy, memoize, unique } from '../model/collections.ts'
import { list, quote } from '../text/phrases.ts'
import type { Report, Sighting } from '../model/report.ts'

/** A test's results in each attempt, as a sentence or a table. */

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

const urlsOf = memoize(({ executions }: Report) => new Map(executions.map(({ id, url }) => [id, url])))

/** A row per host and a column per attempt. */
export function gridOf(sightings: Sighting[], report: Report): Grid {
  const attempts = unique(sightings.map(({ attempt }) => attempt))
  const rows = [...groupBy(sightings, ({ host }) => host)].map(([host, onHost]) => ({
    host,
    cells: attempts.map(attempt => {
      const sighting = onHost.find(candidate => candidate.attempt === attempt)
      return sighting && { result: sighting.result, url: urlsOf(report).get(sighting.id) ?? '' }
    })
  }))
  return { head: ['Host', ...attempts.map(attempt => `Attempt ${attempt}`)], rows }
}

/**
 * `Failed in attempts 1 and 2 on a and b; passed in attempt 3 on c.` The hosts are left out if `reason` names them all.
 * A single attempt with no host to name gives no sentence.
 */
export function attemptsSentence(sightings: Sighting[], reason = ''): string {
  const hostsOf = (group: Sighting[]): string[] =>
    unique(group.map(({ host }) => host)).filter(host => host !== 'unknown host')
  const namesHosts = hostsOf(sightings).some(host => !reason.includes(quote(host)))
  if (sightings.length < 2 && !namesHosts) return ''
  const clauses = [...groupBy(sightings, ({ result }) => result)].map(([result, group]) => {
    const attempts = unique(group.map(({ attempt }) => String(attempt)))
    const numbers = `${attempts.length > 1 ? 'attempts' : 'attempt'} ${list(attempts, 8)}`
    const hosts = list(hostsOf(group).map(quote), 3)
    return `${RESULT_WORDS[result]} in ${numbers}${namesHosts && hosts ? ` on ${hosts}` : ''}`
  })
  return `${clauses.join('; ').replace(/^./, letter => letter.toUpperCase())}.`
}
