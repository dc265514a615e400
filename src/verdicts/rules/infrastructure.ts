import { lanesOf } from '../../evidence/base.ts'
import { countHosts } from '../../evidence/host.ts'
import type { Execution } from '../../model/execution.ts'
import { count, quote } from '../../model/phrases.ts'
import { hostsAgainstChange } from '../exhausted-hosts.ts'
import { recentBaseRuns } from '../past.ts'
import type { Context, Problem, Rule, Ruling } from '../problem.ts'
import { inStep, newestBaseView, onHosts, RERUN, times } from '../wording.ts'

/** Says why the change may be behind an outage, and what to check, if there is a sign of that. */
type Suspicion = (
  happened: string,
  problem: Problem,
  context: Context
) => Pick<Ruling, 'reason' | 'nextStep'> | undefined

const LASTING_ATTEMPTS = 3
const MANY_JOBS = 4
const CHECK_DOWNLOADS = 'Check the addresses and downloads that the change touches before you re-run.'

const exhaustsHosts: Suspicion = (happened, problem, context) => {
  const wasHit = ({ causes }: Execution): boolean => causes.some(({ kind }) => kind === problem.cause)
  const hosts = hostsAgainstChange(problem, context, wasHit)
  if (hosts === 0) return undefined
  return {
    reason: `${happened} on ${count(hosts, 'machine')} that ran this work. That is not seen on the base branch, so the change may be the cause.`,
    nextStep: "Check the change's use of memory, disk and the GPU before you re-run."
  }
}

/** An outage seldom outlasts two re-runs on other machines while the base is healthy. */
const isLasting = ({ failedIn, passes, stillFailing, base }: Problem): boolean =>
  stillFailing &&
  passes.length === 0 &&
  failedIn.length >= LASTING_ATTEMPTS &&
  countHosts(failedIn) > 1 &&
  newestBaseView(base)?.state !== 'failing'

const hitsManyJobs = ({ cause, last }: Problem, { evidence }: Context): boolean =>
  evidence.executions.filter(
    ({ attempt, causes }) => attempt === last.execution.attempt && causes.some(({ kind }) => kind === cause)
  ).length >= MANY_JOBS

const outlastsReruns: Suspicion = (happened, problem, context) => {
  if (!isLasting(problem) || hitsManyJobs(problem, context)) return undefined
  const { failedIn } = problem
  const hosts = countHosts(failedIn)
  return {
    reason: `${happened} in ${failedIn.length} attempts${inStep(problem)}, on ${count(hosts, 'machine')}. That is not seen on the base branch, so the change may be the cause.`,
    nextStep: CHECK_DOWNLOADS
  }
}

const asksForNewLabels: Suspicion = (happened, { lane, last }, { evidence }) => {
  const { pool } = last.execution.host.traits
  const onBase = recentBaseRuns(evidence).flatMap(run => lanesOf(run).get(lane) ?? [])
  if (onBase.length === 0 || onBase.some(({ host }) => host.traits.pool === pool)) return undefined
  return {
    reason: `${happened}. It asks for the labels ${quote(pool ?? '')}, which it does not on the base branch.`,
    nextStep: "Check the job's `runs-on` before you re-run."
  }
}

const CAUSES: Partial<Record<NonNullable<Problem['cause']>, { happened: string; suspicion?: Suspicion }>> = {
  network: { happened: 'The network or a server failed', suspicion: outlastsReruns },
  container: { happened: 'The container could not start' },
  'setup-timeout': { happened: 'Set-up timed out' },
  infrastructure: { happened: "An error that the project's config lists as an outage ended the job" },
  'no-runner': { happened: 'No runner took the job', suspicion: asksForNewLabels },
  'runner-lost': { happened: 'The runner was lost', suspicion: exhaustsHosts },
  'disk-full': { happened: 'The disk was full', suspicion: exhaustsHosts },
  memory: { happened: 'A process was killed (probably for lack of memory)', suspicion: exhaustsHosts },
  'no-gpu': { happened: 'There was no usable GPU', suspicion: exhaustsHosts }
}

/** A fault of the machines or the network, unless the change may well have caused it. */
export const infrastructure: Rule = (problem, context) => {
  const { cause, failedIn, stillFailing } = problem
  const known = cause && CAUSES[cause]
  if (!known) return undefined
  const suspicion = known.suspicion?.(known.happened, problem, context)
  if (suspicion) return { verdict: 'unconfirmed', ...suspicion, groupBy: cause }
  // A wrong address in shared set-up also hits every job, so an outage that lasts is worth the author's look.
  const yours = cause === 'network' && isLasting(problem)
  const rerun = yours ? CHECK_DOWNLOADS : RERUN
  return {
    verdict: 'infrastructure',
    yours,
    reason: `${known.happened}${failedIn.length > 1 ? ` ${times(failedIn.length)}` : ''}${inStep(problem)}${onHosts(failedIn)}.`,
    nextStep: stillFailing ? rerun : 'Nothing for this change. Tell whoever runs the machines if it happens again.',
    groupBy: cause
  }
}
