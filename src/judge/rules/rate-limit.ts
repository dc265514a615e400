import { count } from '../../text/phrases.ts'
import type { Rule } from '../problems/problem.ts'
import { inStep } from '../findings/wording.ts'

/** HTTP 429 or a quota error ended the failed step. */
export const rateLimit: Rule = (problem, { jobs }) => {
  if (problem.cause !== 'rate-limit') return undefined
  const all = jobs.get(problem.job)?.length ?? 0
  return {
    verdict: 'rate-limit',
    reason: `A rate limit stopped the job${inStep(problem)}${all > 1 ? `, in ${problem.failedIn.length} of ${count(all, 'attempt')}` : ''}.`,
    nextStep: problem.stillFailing
      ? 'Wait for the limit to lift, then re-run the failed jobs.'
      : 'Nothing; a later attempt got past it.',
    groupBy: 'rate-limit'
  }
}
