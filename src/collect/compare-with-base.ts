import type { Execution } from '../model/execution.ts'
import { failedTestsOf, lanesIn, type BaseReader } from './base-reader.ts'
import type { Base } from './base.ts'
import { canAffordAll, readAffordable, unreadLogs, type OptionalLog } from './optional-logs.ts'
import type { Reading } from './run-reader.ts'

/**
 * Reads the base for the target's failures. The newest run of each lane decides a verdict, so it is always read.
 * Earlier runs add flakes and passes, and are read as far as the budget goes.
 */

/** Older runs are listed this many at a time to find a lane, until that has taken about so many requests. */
const SEARCHED_AT_ONCE = 10
const SEARCH_REQUESTS = 40

/** Path filters can keep a lane from every recent run. Older runs that have it then stand in for them. */
export async function findMissingLanes(reading: Reading, base: Base, wanted: Execution[]): Promise<void> {
  const missing = lanesIn(wanted)
  const crossOff = (lanes: Iterable<string>): void => [...lanes].forEach(lane => missing.delete(lane))
  for (const baseRun of base.recent) crossOff(baseRun.lanesAmong(missing))

  const requestsPerRun = Math.max(1, ...base.recent.map(({ reader }) => reader.listingRequests()))
  const searched = base.older.slice(0, SEARCH_REQUESTS / requestsPerRun)
  for (let from = 0; from < searched.length && missing.size > 0; from += SEARCHED_AT_ONCE) {
    const runs = reading.source.affordable(searched.slice(from, from + SEARCHED_AT_ONCE))
    const opened = await Promise.all(runs.map(run => base.open(reading, run)))
    const found = opened.map(baseRun => ({ baseRun, lanes: baseRun.lanesAmong(missing) }))
    // A run that could not be listed may have had the lane, and may have shown it to be healthy.
    for (const { baseRun, lanes } of found)
      if (lanes.size > 0 || baseRun.evidence().unlisted) base.addStandIn(baseRun, lanes)
    crossOff(found.flatMap(({ lanes }) => [...lanes]))
  }
}

/** The newest run of each lane, with the executions of the target that it decides. */
function newestRuns(runs: BaseReader[], wanted: Execution[]): Map<BaseReader, Execution[]> {
  const newest = new Map<BaseReader, Execution[]>()
  let left = wanted
  for (const baseRun of runs) {
    const lanes = baseRun.lanesAmong(lanesIn(left))
    newest.set(
      baseRun,
      left.filter(({ lane }) => lanes.has(lane))
    )
    left = left.filter(({ lane }) => !lanes.has(lane))
  }
  return newest
}

/** Jobs that failed come first, as they can show a flake. Lanes that are still red on the base come last. */
function sameJobsByUse(runs: BaseReader[], wanted: Execution[]): OptionalLog[] {
  const stillRed = runs[0]?.redLanes()
  const ranked = runs.flatMap(baseRun => {
    const executions = baseRun.sameJobs(wanted)
    const everRed = new Set(executions.filter(({ green }) => !green).map(({ job }) => job))
    return executions.flatMap(execution => {
      const rank = Number(stillRed?.has(execution.lane)) * 2 + Number(!everRed.has(execution.job))
      return unreadLogs(baseRun.reader, [execution]).map(job => ({ ...job, rank }))
    })
  })
  return ranked.sort((a, b) => a.rank - b.rank)
}

export async function compareWithBase(reading: Reading, base: Base, wanted: Execution[]): Promise<void> {
  if (wanted.length === 0) return
  const runs = base.compared()
  await base.digests?.load(
    runs.map(({ reader }) => reader.run),
    reading.gaps
  )
  for (const { reader } of runs) reader.useDigestAsProof(base.digests?.get(reader.run)?.executions)

  const lanes = lanesIn(wanted)
  const inLanes = (baseRun: BaseReader): Execution[] =>
    baseRun.evidence().executions.filter(({ lane }) => lanes.has(lane))
  const atMost = runs.flatMap(baseRun => unreadLogs(baseRun.reader, inLanes(baseRun)))
  if (canAffordAll(reading, atMost)) {
    await Promise.all(runs.map(baseRun => baseRun.readFor(wanted)))
    return
  }

  await Promise.all([...newestRuns(runs, wanted)].map(([baseRun, decided]) => baseRun.readFor(decided)))
  await readAffordable(reading, sameJobsByUse(runs, wanted))
  const tests = failedTestsOf(wanted)
  for (const baseRun of runs) {
    const otherShards = unreadLogs(baseRun.reader, baseRun.otherShards(tests))
    if (!canAffordAll(reading, otherShards)) break
    await baseRun.readFor([], tests)
  }
}
