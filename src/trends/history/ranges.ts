import { rangesBetween } from '../../judge/compare/tested-code.ts'
import type { HistoryRun, Origin, Trend } from '../../model/history.ts'

/** The runs between which a test broke, or began to flake. */

/** A flake counts as new after so many passes that it would have shown in them with all but this chance. */
const MOST_CHANCE_OF_LUCK = 0.05

export interface RunPair {
  good: number
  bad: number
}

/** The last run that passed before the failures at the end of a trend, and the first of those. */
export function brokeBetween(trend: Trend): RunPair | undefined {
  const good = trend.search(/[pf][-x]*$/)
  const bad = trend.indexOf('x', good)
  return good >= 0 && bad >= 0 ? { good, bad } : undefined
}

/** A flake may have passed by luck for a while, so its range reaches back as far as such luck is plausible. */
export function beganFlakingBetween(trend: Trend): RunPair | undefined {
  const bad = trend.indexOf('f')
  const since = trend.slice(bad).replaceAll('-', '')
  const rate = since.replace(/[^f]/g, '').length / (since.length + 1)
  const passesNeeded = Math.ceil(Math.log(MOST_CHANCE_OF_LUCK) / Math.log(1 - rate))
  const good = bad < 0 ? undefined : [...trend.slice(0, bad).matchAll(/p/g)].at(-passesNeeded)?.index
  return good === undefined ? undefined : { good, bad }
}

export function originOf(pair: RunPair | undefined, runs: HistoryRun[], repository: string): Origin | undefined {
  const [good, bad] = [runs[pair?.good ?? -1], runs[pair?.bad ?? -1]]
  if (!good || !bad) return undefined
  const ranges = rangesBetween(
    { run: { repository, sha: good.sha }, checkouts: good.checkouts },
    { run: { repository, sha: bad.sha }, checkouts: bad.checkouts }
  )
  return { lastGoodRun: good.id, firstBadRun: bad.id, ranges, suspectCommits: [] }
}
