import type { Breakage, Flake, History } from '../../model/history.ts'
import { beganFlakingBetween, brokeBetween, originOf } from '../../trends/history/ranges.ts'
import type { Collector } from '../collector.ts'
import { SuspectFinder } from '../origin/suspects.ts'

/** Of each kind, this many get suspects. The others get only their range, which costs no request. */
const MOST_TRACED = 5

/** Adds where each broken test and each new flake came from, with the requests that are left. */
export async function withOrigins(collector: Collector, history: History): Promise<History> {
  const finder = new SuspectFinder(collector)
  const traced = <T extends Breakage | Flake>(items: T[], runsOf: typeof brokeBetween): Promise<T[]> => {
    let left = MOST_TRACED
    return Promise.all(
      items.map(async item => {
        const origin = originOf(runsOf(item.trend), history.runs, history.repository)
        if (!origin) return item
        const names = { test: item.test, owners: item.lanes.slice(0, 1), files: item.file ? [item.file] : [] }
        const found = left-- > 0 ? await finder.find({ ranges: origin.ranges, names, onlyIfBump: false }) : []
        return { ...item, origin: { ...origin, suspectCommits: found ?? [] } }
      })
    )
  }
  return {
    ...history,
    breakages: await traced(history.breakages, brokeBetween),
    families: await traced(history.families, beganFlakingBetween),
    flakes: await traced(history.flakes, beganFlakingBetween),
    gaps: collector.gaps.list()
  }
}
