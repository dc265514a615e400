import { lanesOf } from '../compare/base.ts'
import { chanceOfStreak, hitsAboutAsMany, isPlausible } from '../compare/flakiness.ts'
import { faultBehind, faultsOf, HANG, type Fault } from '../fleet/faults.ts'
import { countHosts, onSameHost } from '../compare/host.ts'
import { chanceOfAtLeast, type Counts } from '../compare/statistics.ts'
import { groupBy, memoize, unique } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import { familyOf } from '../../text/names.ts'
import { count } from '../../text/phrases.ts'
import { isNewTest } from '../problems/new-test.ts'
import { recentBaseRuns } from '../problems/past.ts'
import type { Context, Rule, Ruling } from '../problems/problem.ts'
import { chance, RERUN } from '../findings/wording.ts'

/** Faults in this many tests of one parameterised family point at the family's code. */
const MEMBERS_THAT_IMPLICATE = 3

const testsOf = (faults: Fault[]): string[] => faults.flatMap(({ of }) => of?.key ?? [])

const faultsNamed = (name: string, executions: Execution[]): Fault[] =>
  executions.flatMap(faultsOf).filter(fault => fault.name === name && fault.of)

const executionsOf = (faults: Fault[]): Execution[] => unique(faults.map(({ execution }) => execution))

const mostAtOnce = (faults: Fault[]): number =>
  Math.max(...[...groupBy(faults, ({ execution }) => execution).values()].map(({ length }) => length))

/** The lane's faults of this kind on the base, if they move from test to test and from run to run. */
function roamingOnBase(
  { name, execution }: Fault,
  { evidence }: Context
): { faults: Fault[]; record: Counts } | undefined {
  const runs = recentBaseRuns(evidence).map(run => lanesOf(run).get(execution.lane) ?? [])
  const byRun = runs.map(executions => faultsNamed(name, executions)).filter(({ length }) => length > 0)
  const faults = byRun.flat()
  // Tests that fault in every run are broken, however many of them there are.
  if (byRun.length < 2 || unique(testsOf(faults)).length * 2 <= faults.length) return undefined
  const faulted = executionsOf(faults)
  // The faults of a single host say nothing about other hosts.
  if (countHosts(faulted) === 1 && !faulted.some(other => onSameHost(other, execution))) return undefined
  return { faults, record: { failures: faulted.length, executions: runs.flat().length } }
}

/** Whether this test, or its family, is hit more than a fault that picks its test at random would hit it. */
function singlesOut(key: string, inRun: Fault[], onBase: Fault[]): boolean {
  const hits = (faults: Fault[]): number => testsOf(faults).filter(other => other === key).length
  const members = (faults: Fault[]): number => testsOf(faults).filter(other => familyOf(other) === familyOf(key)).length
  return hits(inRun) > 1 || hits(onBase) > 1 || (members(inRun) >= MEMBERS_THAT_IMPLICATE && members(onBase) < 2)
}

/** Knock-on failures share their fault, which is judged once. */
const judgeFault = memoize((context: Context) =>
  memoize((fault: Fault): Omit<Ruling, 'nextStep'> | undefined => {
    const { name, execution, of } = fault
    const onBase = roamingOnBase(fault, context)
    if (!of || !onBase) return undefined
    if (singlesOut(of.key, context.evidence.executions.flatMap(faultsOf), onBase.faults)) return undefined
    const lane = context.lanes.get(execution.lane) ?? []
    const inLane = faultsNamed(name, lane)
    if (!hitsAboutAsMany(mostAtOnce(inLane), mostAtOnce(onBase.faults))) return undefined
    const faulted = executionsOf(inLane)
    const { record } = onBase
    const probability = Math.min(
      chanceOfStreak(record, faulted.filter(({ job }) => job === execution.job).length),
      chanceOfAtLeast({ failures: faulted.length, executions: lane.length }, record.failures / record.executions)
    )
    if (!isPlausible(probability, context.config.thresholds)) return undefined
    const repeat = faulted.length > 1 ? ` The chance of ${faulted.length} in this run is ${chance(probability)}.` : ''
    return {
      verdict: 'flaky',
      reason: `On the base branch, jobs like this one had the same ${name} in ${record.failures} of ${count(record.executions, 'run')}, in ${count(unique(testsOf(onBase.faults)).length, 'different test')}.${repeat}`,
      groupBy: `${name}\n${execution.lane}`
    }
  })
)

/** The base's lane has the same GPU fault in different tests from run to run, and it has hit this test only once. */
export const roamingFault: Rule = (problem, context) => {
  const { test, failures, last, unread, stillFailing } = problem
  const fault = test === null ? undefined : faultBehind(last)
  if (!fault || fault.name === HANG || failures.length > 1 || unread.length > 0) return undefined
  const ruling = judgeFault(context)(fault)
  if (!ruling || (fault.of === last.of && isNewTest(problem, context))) return undefined
  const nextStep = stillFailing
    ? `${RERUN} If it hits the same test again, suspect the change.`
    : 'Nothing for this change.'
  return { ...ruling, nextStep }
}
