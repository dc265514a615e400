import { isSlowPace, type Pace, type SlowStart } from '../evidence/pace.ts'
import { unique } from '../model/collections.ts'
import type { Execution } from '../model/execution.ts'
import type { Context } from './problem.ts'

/** A slow execution, and the proof that its host is to blame. */
export interface SlowHost {
  pace?: Pace
  start?: SlowStart
  witness: Execution
}

function slownessOf(execution: Execution, { paces, config }: Context): Omit<SlowHost, 'witness'> | undefined {
  const { slowPace } = config.thresholds
  const pace = paces.of(execution)
  const start = paces.slowStart(execution, slowPace)
  const slow = pace !== undefined && isSlowPace(pace.ratio, config.thresholds)
  return slow || start ? { pace: slow ? pace : undefined, start } : undefined
}

export const isSlow = (execution: Execution, context: Context): boolean => slownessOf(execution, context) !== undefined

/** The hosts among the executions that were slow. Runners of no known name are each taken for another host. */
export const slowHosts = (executions: Execution[], context: Context): string[] =>
  unique(
    executions
      .filter(execution => isSlow(execution, context))
      .map(execution => (execution.host.anonymous ? `${execution.host.name} ${execution.id}` : execution.host.name))
  )

/** A slow execution is the host's fault only if another host ran this commit at a healthy pace. */
export function slowHostOf(execution: Execution, context: Context): SlowHost | undefined {
  const slowness = slownessOf(execution, context)
  if (!slowness) return undefined
  const { paces, config, evidence, jobs, lanes } = context
  const isHealthy = (other: Execution): boolean => {
    const pace = paces.of(other)
    // In another job, only the base can tell that a pace is healthy: all of its attempts may be slow.
    const measured = pace !== undefined && (other.job === execution.job || context.evidence.base.length > 0)
    const quick = measured ? pace.health < config.thresholds.healthyPace : !slowness.pace
    return quick && !isSlow(other, context) && (!slowness.start || paces.startedPromptly(other))
  }
  const isSameHost = ({ host }: Execution): boolean => !host.anonymous && host.name === execution.host.name
  const witnessIn = (executions: Execution[] = []): Execution | undefined =>
    executions.find(other => other !== execution && !isSameHost(other) && isHealthy(other))
  const attempts = jobs.get(execution.job) ?? []
  let witness = witnessIn(attempts)
  // The change may slow just one job or lane, so a healthy host elsewhere proves less.
  if (
    !witness &&
    slowHosts(attempts, context).length < 3 &&
    !evidence.executions.some(other => isSameHost(other) && other.job !== execution.job && isHealthy(other))
  ) {
    const lane = lanes.get(execution.lane) ?? []
    witness = witnessIn(lane) ?? (slowHosts(lane, context).length < 3 ? witnessIn(evidence.executions) : undefined)
  }
  return witness && { ...slowness, witness }
}
