import { lanesIn } from '../../judge/compare/base.ts'
import { groupBy } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import { failedTestsOf } from './reader.ts'
import type { Base } from './base.ts'
import type { Collector } from '../collector.ts'

/** Finds older base runs to stand in for the recent ones, where those say nothing about a failure. */

/** The search for a lane lists this many older runs at a time, and takes about `SEARCH_REQUESTS` requests at most. */
const SEARCHED_AT_ONCE = 10
const SEARCH_REQUESTS = 40
const RUNS_OF_ANOTHER_WORKFLOW = 10

/** Path filters can keep a lane from every recent run. Older runs that have it then stand in for them. */
export async function findMissingLanes(collector: Collector, base: Base, wanted: Execution[]): Promise<void> {
  const missing = lanesIn(wanted)
  const crossOff = (lanes: Iterable<string>): void => [...lanes].forEach(lane => missing.delete(lane))
  for (const baseRun of base.recent) crossOff(baseRun.lanesAmong(missing))

  const requestsPerRun = Math.max(1, ...base.recent.map(({ reader }) => reader.listingRequests()))
  const searched = base.older.slice(0, SEARCH_REQUESTS / requestsPerRun)
  for (let from = 0; from < searched.length && missing.size > 0; from += SEARCHED_AT_ONCE) {
    const runs = collector.source.affordable(searched.slice(from, from + SEARCHED_AT_ONCE))
    const opened = await Promise.all(runs.map(run => base.open(collector, run)))
    const found = opened.map(baseRun => ({ baseRun, lanes: baseRun.lanesAmong(missing) }))
    // A run that could not be listed may have had the lane, and may have shown it to be healthy.
    for (const { baseRun, lanes } of found)
      if (lanes.size > 0 || baseRun.evidence().unlisted) base.addStandIn(baseRun, lanes)
    crossOff(found.flatMap(({ lanes }) => [...lanes]))
  }
}

/**
 * Frequent pushes with a small tier of tests can crowd a nightly out of the recent runs. For tests that no compared
 * run has, the newest runs of the other workflows stand in. Returns whether any was found.
 */
export async function findOtherTiers(collector: Collector, base: Base, wanted: Execution[]): Promise<boolean> {
  const compared = base.compared()
  const asked = new Set(base.recent.map(({ reader }) => reader.run.workflowId))
  const workflows = groupBy(
    base.older.filter(run => !asked.has(run.workflowId)),
    run => run.workflowId
  )
  if (workflows.size === 0) return false
  const unseen = compared.reduce((left, baseRun) => baseRun.inState(left, 'silent'), failedTestsOf(wanted))
  let found = false
  for (const runs of workflows.values()) {
    const missing = lanesIn(unseen.map(({ execution }) => execution))
    for (const run of collector.source.affordable(runs.slice(0, RUNS_OF_ANOTHER_WORKFLOW))) {
      if (missing.size === 0) break
      const baseRun = await base.open(collector, run)
      // A run that could not be listed may have had the lane, so no older run may stand in.
      if (baseRun.evidence().unlisted) break
      const lanes = baseRun.lanesAmong(missing)
      if (lanes.size > 0) base.addStandIn(baseRun, lanes)
      found ||= lanes.size > 0
      for (const lane of lanes) missing.delete(lane)
    }
  }
  return found
}
