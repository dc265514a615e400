import { emptyRunOf } from '../compare/empty-runs.ts'
import type { Execution } from '../../model/execution.ts'
import { count, quote } from '../../text/phrases.ts'
import { recentBaseRuns } from '../problems/past.ts'
import type { Context } from '../problems/problem.ts'
import type { Doubt } from './doubt.ts'

/** A step or job that passed with no test vouches for nothing, if it always runs some on the base. */
export function ranNoTest(execution: Execution, { evidence }: Context): Doubt | undefined {
  const empty = emptyRunOf(execution, recentBaseRuns(evidence))
  if (!empty) return undefined
  const { step, part, baseRuns, fewestOnBase } = empty
  const tests = count(fewestOnBase, 'test')
  const onBase = baseRuns === 1 ? `${tests} on the base` : `at least ${tests} in each of ${baseRuns} base runs`
  const subject = part ? quote(part) : step ? `The step ${quote(step)}` : 'The job'
  return {
    reason: `${subject} passed without running a test, but it ran ${onBase}.`,
    nextStep:
      'Check its filter, and why tests were skipped or not built. If no test is fine here, give the test tool its option for that.',
    groupBy: 'no tests',
    step
  }
}
