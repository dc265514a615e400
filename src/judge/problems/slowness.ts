import { areUnrelated } from '../fleet/components.ts'
import { countHosts, isKnownMachine, onSameHost } from '../compare/host.ts'
import { isHealthyPace, isSlowPace, type Pace, type SlowStart } from '../compare/pace.ts'
import type { Execution } from '../../model/execution.ts'
import { basePacesOn, recentBaseRuns } from './past.ts'
import type { Context } from './problem.ts'

export interface Slowness {
  pace?: Pace
  start?: SlowStart
}

/** What shows that the host is slow, and not the change. */
export type Proof =
  | { kind: 'lane is healthy elsewhere'; witness: Execution }
  | { kind: 'slow in another component'; other: Execution }
  | { kind: 'slow on the base' }

export interface SlowHost extends Slowness {
  proof: Proof
}

/** Work that is slow on this many hosts is slow because of the code, not the host. */
const MANY_HOSTS = 3
/** A host that was 2× slow elsewhere does not explain being 10× slow here. */
const MOST_WORSENING = 2

export function slownessOf(
  execution: Execution,
  { paces, config }: Pick<Context, 'paces' | 'config'>
): Slowness | undefined {
  const pace = paces.of(execution)
  const start = paces.slowStart(execution, config.thresholds.slowPace)
  const slow = pace !== undefined && isSlowPace(pace.ratio, config.thresholds)
  return slow || start ? { pace: slow ? pace : undefined, start } : undefined
}

export const isSlow = (execution: Execution, context: Context): boolean => slownessOf(execution, context) !== undefined

export const countSlowHosts = (executions: Execution[], context: Context): number =>
  countHosts(executions.filter(execution => isSlow(execution, context)))

/** Whether `other` was free of the kind of slowness that `slow` had. */
function isHealthy(other: Execution, slow: Execution, slowness: Slowness, context: Context): boolean {
  const { paces, config, evidence } = context
  const pace = paces.of(other)
  // In another job, only the base can tell that a pace is healthy: all of its attempts may be slow.
  const measured = pace !== undefined && (other.job === slow.job || evidence.base.length > 0)
  const quick = measured ? isHealthyPace(pace, config.thresholds) : !slowness.pace
  return quick && !isSlow(other, context) && (!slowness.start || paces.startedPromptly(other))
}

/** Proof from the host's other work, for when no other host ran the lane at a healthy pace. */
function slowElsewhere(execution: Execution, slowness: Slowness, context: Context): Proof | undefined {
  const { evidence, lanes, config } = context
  if (!isKnownMachine(execution.host)) return undefined
  const explains = (ratio: number): boolean =>
    slowness.pace !== undefined && isSlowPace(ratio, config.thresholds) && slowness.pace.ratio <= ratio * MOST_WORSENING
  const onBase = basePacesOn(execution.host.name, recentBaseRuns(evidence))
  if (onBase.length > 0 && onBase.filter(explains).length * 2 >= onBase.length) return { kind: 'slow on the base' }
  // A change to shared code slows every component, so some other host must have run the commit well.
  if (
    !evidence.executions.some(other => !onSameHost(other, execution) && isHealthy(other, execution, slowness, context))
  )
    return undefined
  const other = evidence.executions.find(candidate => {
    const { pace, start } = (onSameHost(candidate, execution) && slownessOf(candidate, context)) || {}
    const alike = slowness.pace ? pace !== undefined && explains(pace.ratio) : start !== undefined
    return alike && areUnrelated(candidate, execution) && countSlowHosts(lanes.get(candidate.lane) ?? [], context) === 1
  })
  return other && { kind: 'slow in another component', other }
}

function proofOf(execution: Execution, slowness: Slowness, context: Context): Proof | undefined {
  const { evidence, jobs, lanes } = context
  const ranWell = (other: Execution): boolean => other !== execution && isHealthy(other, execution, slowness, context)
  const healthyElsewhere = (executions: Execution[]): Proof | undefined => {
    const witness = executions.find(other => !onSameHost(other, execution) && ranWell(other))
    return witness && { kind: 'lane is healthy elsewhere', witness }
  }
  const attempts = jobs.get(execution.job) ?? []
  const inSameJob = healthyElsewhere(attempts)
  if (inSameJob) return inSameJob
  // The change may slow one shard alone, so evidence from other jobs counts only while nothing speaks against it.
  const hostRanOtherJobWell = evidence.executions.some(
    other => onSameHost(other, execution) && other.job !== execution.job && ranWell(other)
  )
  if (hostRanOtherJobWell || countSlowHosts(attempts, context) >= MANY_HOSTS) return undefined
  const lane = lanes.get(execution.lane) ?? []
  const inSameLane = healthyElsewhere(lane)
  if (inSameLane || countSlowHosts(lane, context) >= MANY_HOSTS) return inSameLane
  return slowElsewhere(execution, slowness, context)
}

/** A slow execution is its host's fault only with proof. Without it, the change may be what is slow. */
export function slowHostOf(execution: Execution, context: Context): SlowHost | undefined {
  const slowness = slownessOf(execution, context)
  const proof = slowness && proofOf(execution, slowness, context)
  return proof && { ...slowness, proof }
}

/**
 * A slow execution is not reported if its host later ran the same job at a normal pace: neither the host nor the change
 * is slow.
 */
export function isWorthReportingAsSlow(execution: Execution, context: Context): boolean {
  const slowness = slownessOf(execution, context)
  if (!slowness) return false
  const attempts = context.jobs.get(execution.job) ?? []
  const ranWell = attempts.filter(other => other !== execution && isHealthy(other, execution, slowness, context))
  return ranWell.length === 0 || ranWell.some(other => !onSameHost(other, execution))
}
