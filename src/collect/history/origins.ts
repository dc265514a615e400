import type { Breakage, Flake, History, Trend, Trouble } from '../../model/history.ts'
import { beganFlakingBetween, brokeBetween, originOf, type RunPair } from '../../trends/history/ranges.ts'
import type { Collector } from '../collector.ts'
import { SuspectFinder } from '../origin/suspects.ts'

/** Of each kind, this many get suspects. The others get only their range, which costs no request. */
const MOST_TRACED = 5

const ofBreakage = ({ trend }: { trend: Trend }): RunPair | undefined => brokeBetween(trend)
const ofFlake = ({ trend }: { trend: Trend }): RunPair | undefined => beganFlakingBetween(trend)

/** Adds where each broken test and each new flake came from, with the requests that are left. */
export async function withOrigins(collector: Collector, history: History): Promise<History> {
  const finder = new SuspectFinder(collector)
  const traced = <T extends Breakage | Flake | Trouble>(
    items: T[],
    runsOf: (item: T) => RunPair | undefined
  ): Promise<T[]> => {
    let left = MOST_TRACED
    return Promise.all(
      items.map(async item => {
        const origin = originOf(runsOf(item), history.runs, history.repository)
        if (!origin) return item
        const names = { test: item.test ?? null, owners: item.lanes.slice(0, 1), files: item.file ? [item.file] : [] }
        const found = left-- > 0 ? await finder.find({ ranges: origin.ranges, names, onlyIfBump: false }) : []
        return { ...item, origin: { ...origin, suspectCommits: found ?? [] } }
      })
    )
  }
  return {
    ...history,
    troubles: await traced(history.troubles, trouble =>
      trouble.kind === 'host' ? undefined : (trouble.kind === 'breakage' ? ofBreakage : ofFlake)(trouble)
    ),
    breakages: await traced(history.breakages, ofBreakage),
    families: await traced(history.families, ofFlake),
    flakes: await traced(history.flakes, ofFlake),
    gaps: collector.gaps.list()
  }
}
