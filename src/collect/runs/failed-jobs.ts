import { hasCause } from '../../judge/facts/observe.ts'
import { groupBy } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'

/** Every execution of each job that failed in some attempt. Jobs that are still red come first. */
export function ofFailedJobs(executions: Execution[]): Execution[] {
  const attemptsOf = groupBy(executions, execution => execution.job)
  const rank = (execution: Execution): number => {
    const latest = attemptsOf.get(execution.job)?.at(-1) ?? execution
    return Number(latest.green) * 4 + Number(hasCause(execution, 'cancelled')) * 2 + Number(execution !== latest)
  }
  return executions
    .filter(({ job }) => attemptsOf.get(job)?.some(({ green }) => !green))
    .sort((a, b) => rank(a) - rank(b))
}
