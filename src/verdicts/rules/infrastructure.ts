import { unique } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import { count } from '../../model/phrases.ts'
import type { Context, Rule, Problem } from '../problem.ts'
import { inStep, onHosts, RERUN, times } from '../wording.ts'

const CAUSES: Partial<Record<NonNullable<Problem['cause']>, { happened: string; changeCanCause?: true }>> = {
  network: { happened: 'The network or a server failed' },
  container: { happened: 'The container could not start' },
  'setup-timeout': { happened: 'Set-up timed out' },
  infrastructure: { happened: "One of the project's own signatures ended the job" },
  'runner-lost': { happened: 'The runner was lost', changeCanCause: true },
  'disk-full': { happened: 'The disk was full', changeCanCause: true },
  memory: { happened: 'A process was killed, as for want of memory,', changeCanCause: true },
  'no-gpu': { happened: 'There was no usable GPU', changeCanCause: true }
}
const SUSPICIOUS_HOSTS = 3

const countAffectedHosts = (executions: Execution[] = [], kind: Problem['cause']): number =>
  unique(
    executions
      .filter(({ causes }) => causes.some(cause => cause.kind === kind))
      .map(({ host, id }) => (host.anonymous ? id : host.name))
  ).length

/** How many hosts had a fault that the base does not have. With no base, only attempts of the same job count. */
function hostsAgainstChange({ cause, job, lane, base }: Problem, { jobs, lanes }: Context): number {
  const baseViews = base.filter(({ state }) => state !== 'silent')
  const executions = (baseViews.length > 0 ? lanes.get(lane) : jobs.get(job)) ?? []
  const hosts = countAffectedHosts(executions, cause)
  const baseFailures = baseViews.flatMap(view => view.failures).length
  // The base has the fault too if it is hit at least half as often.
  const baseShare = baseFailures / (baseFailures + baseViews.flatMap(view => view.passes).length)
  return baseShare * 2 >= hosts / executions.length ? 0 : hosts
}

/** A fault of the machines, unless the change may well have brought it about. */
export const infrastructure: Rule = (problem, context) => {
  const known = problem.cause && CAUSES[problem.cause]
  if (!known) return undefined
  const hosts = known.changeCanCause ? hostsAgainstChange(problem, context) : 0
  if (hosts >= SUSPICIOUS_HOSTS) {
    return {
      verdict: 'unconfirmed',
      reason: `${known.happened} on ${count(hosts, 'host')} of this lane, which the base does not suffer, so the change may be the cause.`,
      nextStep: "Check the change's use of memory, disk and the GPU before you re-run.",
      groupBy: problem.cause
    }
  }
  return {
    verdict: 'infrastructure',
    reason: `${known.happened} ${times(problem.failedIn.length)}${inStep(problem)}${onHosts(problem.failedIn)}.`,
    nextStep: problem.stillFailing ? RERUN : "Nothing for this change. Tell the runners' owners if it recurs.",
    groupBy: problem.cause
  }
}
