import { unique } from '../../../model/collections.ts'
import type { Execution } from '../../../model/execution.ts'
import type { Run } from '../../../model/run.ts'

/** A word for how many of a project's tests are run. */
export const TIER = /^(?:quick|smoke|standard|comprehensive|full|extended|presubmit|postsubmit)$/

/** The tiers that an execution's name and its test programs' names mention. */
export function tierWordsOf({ job, matchedFrom = job, sessions }: Execution): string {
  const names = [matchedFrom, ...new Set(sessions.map(({ entry }) => entry ?? ''))]
  const words = names.flatMap(name => name.toLowerCase().split(/[^a-z]+/))
  return unique(words.filter(word => TIER.test(word)))
    .sort()
    .join()
}

/** Equal for executions of a lane that are meant to run the same tests. Another tier may lack a test for no reason. */
export const tierOf = ({ workflowId }: Run, execution: Execution): string => `${workflowId} ${tierWordsOf(execution)}`
