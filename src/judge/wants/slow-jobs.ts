import { groupBy, median, memoize } from '../../model/collections.ts'
import type { Execution, RunEvidence } from '../../model/execution.ts'
import { sameJobsIn } from '../compare/base.ts'
import { isHealthyPace, Paces } from '../compare/pace.ts'
import { slownessOf } from '../problems/slowness.ts'
import type { Listed, ReadSoFar } from './wants.ts'

/** A pace can be measured only from a log. The times of a job's steps hint at which logs are worth reading. */

/** A step does more than run tests, so it gains only about this share of the time that their pace would give. */
const SUSPECT_SHARE = 0.7
const HIGHEST_SUSPECT_RATIO = 1.7
const SUSPECT_EXTRA_MS = 60_000
/** A job took its usual time if its longest step took less than this many times as long as on the base. */
const USUAL_RATIO = 1.5
const MOST_CONTROLS = 2
const BASE_RUNS_FOR_PACE = 3

function longestStepMs({ steps, startedAt, completedAt }: Execution): number {
  const times = steps.map(step => (step.completedAt ?? NaN) - (step.startedAt ?? NaN)).filter(ms => ms >= 0)
  return times.length > 0 ? Math.max(...times) : completedAt - startedAt
}

/** How long the longest step of each job takes when it is green on the base, by the job's name. */
const usualTimesOf = memoize((base: RunEvidence[]): Map<string, number> => {
  const green = base.flatMap(run => run.executions).filter(execution => execution.green)
  const byJob = groupBy(green, execution => execution.job)
  return new Map([...byJob].map(([job, executions]) => [job, median(executions.map(longestStepMs))]))
})

/** Every execution of each job that once took much longer than in another attempt or on the base. */
export function jobsThatTookLong({ executions, baseAsListed, config }: Listed): Execution[] {
  const suspectRatio = Math.min(HIGHEST_SUSPECT_RATIO, 1 + (config.thresholds.slowPace - 1) * SUSPECT_SHARE)
  return [...groupBy(executions, execution => execution.job)].flatMap(([job, attempts]) => {
    const greenTimes = attempts.filter(({ green }) => green).map(longestStepMs)
    const usualMs = Math.min(...greenTimes, usualTimesOf(baseAsListed).get(job) || Infinity)
    const suspectMs = Math.max(usualMs * suspectRatio, usualMs + SUSPECT_EXTRA_MS)
    return attempts.some(attempt => longestStepMs(attempt) >= suspectMs) ? attempts : []
  })
}

/** Green executions that took their usual time. Long test jobs come first, since they measure a pace best. */
function atUsualSpeed(executions: Execution[], baseAsListed: RunEvidence[]): Execution[] {
  const usualMs = ({ job }: Execution): number => usualTimesOf(baseAsListed).get(job) ?? NaN
  const rank = (execution: Execution): number => Number(/test/i.test(execution.job)) * 1e9 + longestStepMs(execution)
  return executions
    .filter(execution => execution.green && longestStepMs(execution) < usualMs(execution) * USUAL_RATIO)
    .sort((a, b) => rank(b) - rank(a))
}

/**
 * Green executions to compare slow ones with, and the same jobs on the base. One on another host, best of the same
 * lane, can show that the slow host is at fault. One on the slow host can show that it is not.
 */
export function paceControls({ executions, base, baseAsListed, baseRuns, config }: ReadSoFar): Execution[] {
  const paces = new Paces({ executions, base, baselineRuns: base.length })
  const slow = executions.filter(execution => slownessOf(execution, { paces, config }))
  const others = executions.filter(execution => !slow.includes(execution))
  const healthy = others.filter(execution => isHealthyPace(paces.of(execution), config.thresholds))
  const lanes = new Set(slow.map(({ lane }) => lane).filter(lane => !healthy.some(other => other.lane === lane)))
  if (lanes.size === 0) return []

  const candidates = atUsualSpeed(others, baseAsListed)
  const slowHosts = new Set(slow.map(({ host }) => host.name))
  const elsewhere = candidates.filter(({ host }) => !slowHosts.has(host.name))
  const controls = [
    ...[...lanes].flatMap(lane =>
      [...elsewhere.filter(execution => execution.lane === lane), ...elsewhere].slice(0, MOST_CONTROLS)
    ),
    ...candidates.filter(({ host }) => slowHosts.has(host.name)).slice(0, MOST_CONTROLS)
  ]
  const references = baseRuns('recent').slice(0, BASE_RUNS_FOR_PACE)
  return [...controls, ...references.flatMap(run => sameJobsIn(run, controls))]
}
