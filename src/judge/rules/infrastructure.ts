import { lanesOf } from '../compare/base.ts'
import type { Execution } from '../../model/execution.ts'
import { count, quote } from '../../text/phrases.ts'
import { hostsAgainstChange } from '../fleet/exhausted-hosts.ts'
import { CHECK_SET_UP, isLasting, LASTING_ATTEMPTS, outlastsReruns } from '../problems/lasting-outage.ts'
import { recentBaseRuns } from '../problems/past.ts'
import type { Context, Problem, Rule, Ruling } from '../problems/problem.ts'
import { inStep, onHosts, RERUN, times } from '../findings/wording.ts'

/** Says why the change may be behind an outage, and what to check, if there is a sign of that. */
type Suspicion = (
  happened: string,
  problem: Problem,
  context: Context
) => Pick<Ruling, 'reason' | 'nextStep'> | undefined

const exhaustsHosts: Suspicion = (happened, problem, context) => {
  const wasHit = ({ causes }: Execution): boolean => causes.some(({ kind }) => kind === problem.cause)
  const hosts = hostsAgainstChange(problem, context, wasHit)
  if (hosts === 0) return undefined
  return {
    reason: `${happened} on ${count(hosts, 'machine')} that ran this work. That is not seen on the base branch, so the change may be the cause.`,
    nextStep: "Check the change's use of memory, disk and the GPU before you re-run."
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
  container: { happened: 'The container could not start', suspicion: outlastsReruns },
  'setup-timeout': { happened: 'Set-up timed out', suspicion: outlastsReruns },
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
  const yours = known.suspicion === outlastsReruns && isLasting(problem)
  const rerun = yours ? CHECK_SET_UP : RERUN
  return {
    verdict: 'infrastructure',
    yours,
    reason: `${known.happened}${failedIn.length > 1 ? ` ${times(failedIn.length)}` : ''}${inStep(problem)}${onHosts(failedIn)}.`,
    nextStep: stillFailing ? rerun : 'Nothing for this change. Tell whoever runs the machines if it happens again.',
    groupBy: cause
  }
}

infrastructure.wants = {
  // `asksForNewLabels` needs only the base's job list, which is always read.
  base: ({ causes, attempt }) =>
    causes
      .map(({ kind }) => CAUSES[kind]?.suspicion)
      .some(suspicion => suspicion === exhaustsHosts || (suspicion === outlastsReruns && attempt >= LASTING_ATTEMPTS))
}
