import { hostPast } from '../past.ts'
import { count, duration, quote } from '../../model/phrases.ts'
import { slowHostOf } from '../slowness.ts'
import type { Rule } from '../problem.ts'
import { RERUN } from '../wording.ts'

/** A host took twice as long over the same tests, while another ran this commit at a healthy pace. */
export const slowRunner: Rule = ({ cause, job, last: { execution }, stillFailing: failing }, context) => {
  const slow = cause === 'pace' || cause === 'limit' ? slowHostOf(execution, context) : undefined
  if (!slow) return undefined
  const { pace, start, witness } = slow
  const stillFailing = failing && !(witness.job === job && witness.attempt > execution.attempt)
  const host = quote(execution.host.name)
  const did = [
    pace && `took ${pace.ratio.toFixed(1)}× as long as ${pace.against} over the same ${count(pace.tests, 'test')}`,
    start && `took ${duration(start.ms)} to start the test program, not ${duration(start.usualMs)}`,
    cause === 'limit' && 'hit the time limit'
  ]
  const past = hostPast(context.evidence.base, execution.host.name, context.config.thresholds)
  return {
    verdict: 'slow-runner',
    reason: `${host} ${did.filter(Boolean).join(' and ')}; ${quote(witness.host.name)} ran this commit at a healthy pace.`,
    nextStep: `${stillFailing ? RERUN : 'Nothing for this change.'} Report the host to the runners' owners.`,
    clues:
      past.measured > 0
        ? [`On the base, ${host} was slow in ${past.slow} of ${count(past.measured, 'measured execution')}.`]
        : [],
    stillFailing,
    groupBy: 'slow'
  }
}
