import { countHosts } from '../compare/host.ts'
import { count } from '../../text/phrases.ts'
import type { Context, Problem, Ruling } from './problem.ts'
import { inStep, newestBaseView } from '../findings/wording.ts'

export const LASTING_ATTEMPTS = 3
const MANY_JOBS = 4
export const CHECK_SET_UP = 'Check the addresses, images and downloads that the change touches before you re-run.'

/** An outage seldom outlasts two re-runs on other machines while the base is healthy. */
export const isLasting = ({ failedIn, passes, stillFailing, base }: Problem): boolean =>
  stillFailing &&
  passes.length === 0 &&
  failedIn.length >= LASTING_ATTEMPTS &&
  countHosts(failedIn) > 1 &&
  newestBaseView(base)?.state !== 'failing'

const hitsManyJobs = ({ cause, last }: Problem, { evidence }: Context): boolean =>
  evidence.executions.filter(
    ({ attempt, causes }) => attempt === last.execution.attempt && causes.some(({ kind }) => kind === cause)
  ).length >= MANY_JOBS

/** Says why the change may be behind an outage that lasts and spares most jobs. `happened` names the outage. */
export function outlastsReruns(
  happened: string,
  problem: Problem,
  context: Context
): Pick<Ruling, 'reason' | 'nextStep'> | undefined {
  if (!isLasting(problem) || hitsManyJobs(problem, context)) return undefined
  const { failedIn } = problem
  const hosts = countHosts(failedIn)
  return {
    reason: `${happened} in ${failedIn.length} attempts${inStep(problem)}, on ${count(hosts, 'machine')}. That is not seen on the base branch, so the change may be the cause.`,
    nextStep: CHECK_SET_UP
  }
}
