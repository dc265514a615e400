import type { Rule } from '../problems/problem.ts'
import { onHosts, times } from '../findings/wording.ts'

/** The test fails every time after the other tests, and passed when `flake-triage run` retried it alone. */
export const orderDependent: Rule = ({ failures, failedIn, failedAttempts, passes }) => {
  if (failedAttempts < 2 || passes.length > 0 || !failures.some(({ failure }) => failure.passedAlone)) return undefined
  return {
    verdict: 'order-dependent',
    reason: `It failed ${times(failedAttempts)}${onHosts(failedIn)} in its order, and passes alone, so an earlier test leaves state behind that breaks it.`,
    nextStep: 'Fix the test that leaves the state behind; a re-run will not help.'
  }
}
