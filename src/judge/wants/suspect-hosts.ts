import { unique } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import { isKnownMachine, onSameHost } from '../compare/host.ts'
import { isHealthyPace, isSlowPace, Paces } from '../compare/pace.ts'
import {
  COMPONENTS_OF_A_SICK_HOST,
  countComponents,
  faultedHosts,
  faultsOnlyOn,
  laneRanWellElsewhere,
  MANY_HOSTS,
  sickHostsOf,
  type Fleet
} from '../fleet/sick-hosts.ts'
import { isLogMissing } from '../facts/observe.ts'
import type { ReadSoFar } from './wants.ts'

const MOST_LOGS = 40
/** How many logs are asked for at a time to answer one question. */
const LOGS_A_QUESTION = 2

/** A pod may have run on any machine of its pool. Only its log says which. */
const mayShareHost = (unread: Execution, known: Execution): boolean =>
  onSameHost(unread, known) || (unread.host.anonymous && unread.host.traits.pool === known.host.traits.pool)

/** Green jobs that may show a faulted lane passing on another host. */
function passesElsewhere(faulted: Execution, { run, base }: Fleet): Execution[] {
  const isCandidate = (other: Execution): boolean => isLogMissing(other) && other.green && !onSameHost(other, faulted)
  const inLane = (executions: Execution[]): Execution[] =>
    laneRanWellElsewhere(faulted, executions)
      ? []
      : executions.filter(other => other.lane === faulted.lane && isCandidate(other)).slice(0, LOGS_A_QUESTION)
  if (!run.includes(faulted)) return inLane([...run, ...base.flat()])
  if (laneRanWellElsewhere(faulted, run)) return []
  const inRun = inLane(run)
  if (inRun.length > 0) return inRun
  const inPool = run.filter(other => isCandidate(other) && other.host.traits.pool === faulted.host.traits.pool)
  return [...inLane(base.flat()), ...inPool.slice(0, MANY_HOSTS)]
}

function logsForFaults(host: string, fleet: Fleet): Execution[] {
  const faults = faultsOnlyOn(host, fleet)
  const faulted = unique(faults.map(({ execution }) => execution))
  const current = faulted.filter(execution => fleet.run.includes(execution))
  if (current.length === 0) return []
  if (countComponents(faults) >= COMPONENTS_OF_A_SICK_HOST)
    return faulted.flatMap(execution => passesElsewhere(execution, fleet))
  return fleet.base
    .flat()
    .filter(other => isLogMissing(other) && !other.green && current.some(execution => mayShareHost(other, execution)))
}

/** The host's other jobs, which may show that it is slow whatever it runs. */
function logsForSlowness(slow: Execution, { run, base }: Fleet): Execution[] {
  const onHost = (executions: Execution[]): Execution[] =>
    executions.filter(other => isLogMissing(other) && onSameHost(other, slow)).slice(0, LOGS_A_QUESTION)
  const others = [...onHost(run), ...onHost(base.flat())]
  const usual = others.flatMap(({ job }) =>
    base
      .flat()
      .filter(other => other.job === job && other.green && isLogMissing(other) && !onSameHost(other, slow))
      .slice(0, 1)
  )
  return [...others, ...usual]
}

/** The unread jobs of the run and its base that could show a host to be faulty or slow. */
export function jobsOfSuspectHosts({ executions, base, config: { thresholds } }: ReadSoFar): Execution[] {
  const fleet = { run: executions, base: base.map(run => run.executions) }
  const settled = sickHostsOf(fleet).filter(({ name, faults }) => faultsOnlyOn(name, fleet).length === faults.length)
  const hosts = faultedHosts(fleet).filter(host => !settled.some(({ name }) => name === host))
  const paces = new Paces({ executions, base, baselineRuns: base.length })
  const isSlow = (execution: Execution): boolean => isSlowPace(paces.of(execution)?.ratio ?? 0, thresholds)
  const unexplained = executions.filter(
    execution =>
      isKnownMachine(execution.host) &&
      isSlow(execution) &&
      !executions.some(
        other => other.lane === execution.lane && !isSlow(other) && isHealthyPace(paces.of(other), thresholds)
      )
  )
  const wanted = [
    ...hosts.flatMap(host => logsForFaults(host, fleet)),
    ...unexplained.flatMap(execution => logsForSlowness(execution, fleet))
  ]
  return unique(wanted).slice(0, MOST_LOGS)
}
