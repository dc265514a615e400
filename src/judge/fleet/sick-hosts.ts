import { unique } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import { areAlike, countHosts, isKnownMachine, onSameHost } from '../compare/host.ts'
import { distinctComponents } from './components.ts'
import { faultsOf, type Fault } from './faults.ts'

/** The executions of the run, and those of each recent run of its base. */
export interface Fleet {
  run: Execution[]
  base: Execution[][]
}

/** A host whose faults no change can explain. */
export interface SickHost {
  name: string
  /** The faults that the host is blamed for, those of this run first. */
  faults: Fault[]
  components: number
}

export const COMPONENTS_OF_A_SICK_HOST = 3
/** A busy host collects more faults than others, so it must also fault this many times as often as they do. */
const TIMES_AS_OFTEN = 3
/** If this many like hosts ran the commit well, it is no coincidence that all the faults are on one host. */
export const MANY_HOSTS = 3

/** The faults on a host that no other host shares, either in that lane of that run or in that test. */
export function faultsOnlyOn(host: string, { run, base }: Fleet): Fault[] {
  const isOnHost = ({ execution }: Fault): boolean => execution.host.name === host
  const runs = [run, ...base].map(executions => executions.flatMap(faultsOf))
  const testsElsewhere = new Set(runs.flat().flatMap(fault => (isOnHost(fault) ? [] : (fault.of?.key ?? []))))
  return runs.flatMap(faults => {
    const lanesElsewhere = new Set(faults.filter(fault => !isOnHost(fault)).map(({ execution }) => execution.lane))
    return faults
      .filter(isOnHost)
      .filter(({ execution, of }) => !lanesElsewhere.has(execution.lane) && !(of && testsElsewhere.has(of.key)))
  })
}

/** Whether `other` ran its tests to their end, with no fault, on another machine of the same kind. */
export function ranWellElsewhere(other: Execution, faulted: Execution): boolean {
  // Only the log tells the machine behind a pod.
  const elsewhere = other.logRead && isKnownMachine(other.host) && !onSameHost(other, faulted)
  if (!elsewhere || !areAlike(other.host, faulted.host) || faultsOf(other).length > 0) return false
  if (faulted.sessions.length === 0) return other.green
  const ranTests =
    other.sessions.some(({ unnamedPasses }) => unnamedPasses > 0) ||
    other.testAttempts.some(({ status }) => status === 'passed')
  return ranTests && other.causes.length === 0 && other.sessions.every(({ finished }) => finished)
}

export const laneRanWellElsewhere = (faulted: Execution, executions: Execution[]): boolean =>
  executions.some(other => other.lane === faulted.lane && ranWellElsewhere(other, faulted))

export const countComponents = (faults: Fault[]): number =>
  distinctComponents(unique(faults.map(({ execution }) => execution))).length

/**
 * A pass on the base says nothing of the change, which may make every host fault. So it counts for a fault of this
 * run only if the host was already faulty on the base, or many other hosts ran this commit well.
 */
function withLanePassingElsewhere(faults: Fault[], { run, base }: Fleet): Fault[] {
  const onBase = base.flat()
  const current = faults.filter(({ execution }) => run.includes(execution))
  const earlier = faults.filter(({ execution }) => !run.includes(execution))
  const confirmedEarlier = earlier.filter(({ execution }) => laneRanWellElsewhere(execution, [...run, ...onBase]))
  const wasFaulty = countComponents(confirmedEarlier) >= COMPONENTS_OF_A_SICK_HOST - 1
  const baseCounts = (faulted: Execution): boolean =>
    wasFaulty ||
    countHosts(
      run.filter(
        other =>
          other.host.traits.architecture === faulted.host.traits.architecture &&
          other.host.traits.pool === faulted.host.traits.pool &&
          ranWellElsewhere(other, faulted)
      )
    ) >= MANY_HOSTS
  const confirmed = current.filter(
    ({ execution }) =>
      laneRanWellElsewhere(execution, run) || (laneRanWellElsewhere(execution, onBase) && baseCounts(execution))
  )
  return [...confirmed, ...confirmedEarlier]
}

function faultsMoreThanOthers(host: string, faults: Fault[], { run, base }: Fleet): boolean {
  const all = [...run, ...base.flat()]
  const lanes = new Set(faults.map(({ execution }) => execution.lane))
  const faultRate = (executions: Execution[]): number =>
    executions.filter(execution => faultsOf(execution).length > 0).length / executions.length
  const onHost = all.filter(execution => execution.host.name === host)
  const onOthers = all.filter(execution => execution.host.name !== host && lanes.has(execution.lane))
  return faultRate(onHost) >= faultRate(onOthers) * TIMES_AS_OFTEN
}

/** The known machines that had a fault in the run. */
export const faultedHosts = ({ run }: Fleet): string[] =>
  unique(
    run
      .filter(execution => isKnownMachine(execution.host) && faultsOf(execution).length > 0)
      .map(({ host }) => host.name)
  )

/** The hosts with faults in three unrelated components, counting the run and its base, whose lanes pass elsewhere. */
export function sickHostsOf(fleet: Fleet): SickHost[] {
  return faultedHosts(fleet).flatMap(name => {
    const faults = withLanePassingElsewhere(faultsOnlyOn(name, fleet), fleet)
    const components = countComponents(faults)
    const sick = components >= COMPONENTS_OF_A_SICK_HOST && faultsMoreThanOthers(name, faults, fleet)
    return sick ? [{ name, faults, components }] : []
  })
}
