import { groupBy, median } from '../model/collections.ts'
import type { Thresholds } from '../model/config.ts'
import type { Execution, RunEvidence } from '../model/execution.ts'
import { Paces } from '../judge/compare/pace.ts'
import { failedInLinter } from '../judge/work/failed-job.ts'

/** Picks the logs of a run that a verdict needs. Nothing here downloads anything. */

/** A step holds more than tests, so it gains only about this share of the time that their pace would give. */
const SUSPECT_SHARE = 0.7
const HIGHEST_SUSPECT_RATIO = 1.7
const SUSPECT_EXTRA_MS = 60_000
const MOST_CONTROLS = 2

/** Causes that the base can say nothing about. */
const PLAIN_CAUSES = ['rate-limit', 'no-runner', 'infrastructure', 'step', 'cancelled', 'fail-fast', 'unread']
/** Outages that may be the change's once they last, from this attempt on. The base then tells whether they are. */
const PASSING_OUTAGES = ['network', 'container', 'setup-timeout']
const LASTING_OUTAGE = 3

/** Whether the verdict on an execution depends on how the same job does on the base. */
export function needsBase(execution: Execution): boolean {
  const { testAttempts, causes, attempt, loggedSteps = [] } = execution
  return (
    testAttempts.some(({ failure }) => failure) ||
    causes.some(({ kind }) =>
      PASSING_OUTAGES.includes(kind) ? attempt >= LASTING_OUTAGE : !PLAIN_CAUSES.includes(kind)
    ) ||
    loggedSteps.some(step => step.failed && failedInLinter(step, execution))
  )
}

/** How long the longest step of each job takes when it is green on the base, by the job's name. */
export type UsualTimes = Map<string, number>

function longestStepMs({ steps, startedAt, completedAt }: Execution): number {
  const times = steps.map(step => (step.completedAt ?? NaN) - (step.startedAt ?? NaN)).filter(ms => ms >= 0)
  return times.length > 0 ? Math.max(...times) : completedAt - startedAt
}

export function usualTimesOf(base: RunEvidence[]): UsualTimes {
  const green = base.flatMap(run => run.executions).filter(execution => execution.green)
  const byJob = groupBy(green, execution => execution.job)
  return new Map([...byJob].map(([job, executions]) => [job, median(executions.map(longestStepMs))]))
}

/** Every execution of each job that failed in some attempt. Jobs that are still red come first. */
export function ofFailedJobs(executions: Execution[]): Execution[] {
  const attemptsOf = groupBy(executions, execution => execution.job)
  const rank = (execution: Execution): number => {
    const latest = attemptsOf.get(execution.job)?.at(-1) ?? execution
    const cancelled = execution.causes.some(({ kind }) => kind === 'cancelled')
    return Number(latest.green) * 4 + Number(cancelled) * 2 + Number(execution !== latest)
  }
  return executions
    .filter(({ job }) => attemptsOf.get(job)?.some(({ green }) => !green))
    .sort((a, b) => rank(a) - rank(b))
}

/** Every execution of each job that once took much longer than in another attempt or on the base. */
export function ofSlowJobs(executions: Execution[], usualTimes: UsualTimes, slowPace: number): Execution[] {
  const suspectRatio = Math.min(HIGHEST_SUSPECT_RATIO, 1 + (slowPace - 1) * SUSPECT_SHARE)
  return [...groupBy(executions, execution => execution.job)].flatMap(([job, attempts]) => {
    const greenTimes = attempts.filter(({ green }) => green).map(longestStepMs)
    const usualMs = Math.min(...greenTimes, usualTimes.get(job) || Infinity)
    const suspectMs = Math.max(usualMs * suspectRatio, usualMs + SUSPECT_EXTRA_MS)
    return attempts.some(attempt => longestStepMs(attempt) >= suspectMs) ? attempts : []
  })
}

/** Green executions that took their usual time. Long test jobs come first, since they measure a pace best. */
function atUsualSpeed(executions: Execution[], usualTimes: UsualTimes): Execution[] {
  const rank = (execution: Execution): number => Number(/test/i.test(execution.job)) * 1e9 + longestStepMs(execution)
  return executions
    .filter(execution => execution.green && longestStepMs(execution) < (usualTimes.get(execution.job) ?? NaN) * 1.5)
    .sort((a, b) => rank(b) - rank(a))
}

/**
 * Green executions to compare slow ones with. One on another host, best of the same lane, can show that the slow
 * host is at fault. One on the slow host can show that it is not.
 */
export function paceControls(
  executions: Execution[],
  base: RunEvidence[],
  usualTimes: UsualTimes,
  { slowPace, healthyPace }: Thresholds
): Execution[] {
  const paces = new Paces({ executions, base, baselineRuns: base.length })
  const slow = executions.filter(
    execution => (paces.of(execution)?.ratio ?? 0) >= slowPace || paces.slowStart(execution, slowPace)
  )
  const others = executions.filter(execution => !slow.includes(execution))
  const healthy = others.filter(execution => (paces.of(execution)?.health ?? Infinity) < healthyPace)
  const lanes = new Set(slow.map(({ lane }) => lane).filter(lane => !healthy.some(other => other.lane === lane)))
  if (lanes.size === 0) return []

  const candidates = atUsualSpeed(others, usualTimes)
  const slowHosts = new Set(slow.map(({ host }) => host.name))
  const elsewhere = candidates.filter(({ host }) => !slowHosts.has(host.name))
  return [
    ...[...lanes].flatMap(lane =>
      [...elsewhere.filter(execution => execution.lane === lane), ...elsewhere].slice(0, MOST_CONTROLS)
    ),
    ...candidates.filter(({ host }) => slowHosts.has(host.name)).slice(0, MOST_CONTROLS)
  ]
}
