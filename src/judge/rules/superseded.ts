import type { Evidence } from '../../model/execution.ts'
import type { Rule } from '../problems/problem.ts'
import { inStep } from '../findings/wording.ts'

/** Whether a newer run has taken this one's place: its pull request has a newer head, or `concurrency` cancelled it. */
export const isSuperseded = ({ run, executions }: Evidence): boolean =>
  run.headMoved === true ||
  executions.some(({ attempt, causes }) => attempt === run.attempt && causes.some(cause => cause.forNewerRun))

/** A job that was cancelled because a newer run took over. What failed before that is judged like any failure. */
export const superseded: Rule = (problem, { evidence }) => {
  if (problem.cause !== 'cancelled' || !isSuperseded(evidence)) return undefined
  return {
    verdict: 'infrastructure',
    reason: `The job was cancelled${inStep(problem)}, and a newer run has taken this one's place.`,
    nextStep: 'Look at the newer run. Re-run this one only if you need its own result.',
    groupBy: 'superseded'
  }
}
