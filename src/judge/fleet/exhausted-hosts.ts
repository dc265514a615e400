import { lanesOf } from '../compare/base.ts'
import { countHosts } from '../compare/host.ts'
import { isUnread } from '../facts/observe.ts'
import type { Execution } from '../../model/execution.ts'
import { recentBaseRuns } from '../problems/past.ts'
import type { Context, Problem } from '../problems/problem.ts'

const SUSPICIOUS_HOSTS = 3

/**
 * A change can exhaust a machine's memory or disk. This gives the number of hosts that were hit, if they are enough to
 * suspect the change and the base is hit less than half as often; otherwise 0. With no base, only the same job counts.
 */
export function hostsAgainstChange(
  { job, lane }: Problem,
  { jobs, lanes, evidence }: Context,
  wasHit: (execution: Execution) => boolean,
  suspiciousHosts = SUSPICIOUS_HOSTS
): number {
  const baseRuns = recentBaseRuns(evidence)
  const onBase = baseRuns.flatMap(run => lanesOf(run).get(lane) ?? [])
  const hasBase = onBase.length > 0 || baseRuns.some(({ unlisted }) => unlisted)
  const executions = (hasBase ? lanes.get(lane) : jobs.get(job)) ?? []
  const hosts = countHosts(executions.filter(wasHit))
  const known = onBase.filter(execution => execution.green || !isUnread(execution) || wasHit(execution))
  const baseShare = known.filter(wasHit).length / known.length
  return hosts < suspiciousHosts || baseShare * 2 >= hosts / executions.length ? 0 : hosts
}
