import { count } from '../../model/phrases.ts'
import type { Rule } from '../symptom.ts'
import { inStep } from '../wording.ts'

/** HTTP 429 or a quota error ended the failed step. */
export const rateLimit: Rule = (symptom, { jobs }) => {
  if (symptom.cause !== 'rate-limit') return undefined
  const all = jobs.get(symptom.job)?.length ?? 0
  return {
    verdict: 'rate-limit',
    reason: `A rate limit ended ${symptom.failedIn.length} of ${count(all, 'execution')}${inStep(symptom)}.`,
    nextStep: symptom.stillFailing
      ? 'Wait for the limit to lift, then re-run the failed jobs.'
      : 'Nothing; a later attempt got past it.',
    groupBy: 'rate-limit'
  }
}
