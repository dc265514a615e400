import { isSlowPace } from '../compare/pace.ts'
import { count, quote } from '../../text/phrases.ts'
import { basePacesOn } from '../problems/past.ts'
import type { Rule } from '../problems/problem.ts'
import { slowHostOf, type Proof } from '../problems/slowness.ts'
import { howSlow, RERUN } from '../findings/wording.ts'
import { jobsThatTookLong, paceControls } from '../wants/slow-jobs.ts'

function sentenceOf(proof: Proof): string {
  if (proof.kind === 'lane is healthy elsewhere')
    return `${quote(proof.witness.host.name)} ran this commit at normal speed.`
  if (proof.kind === 'slow in another component')
    return `It was slow in the unrelated job ${quote(proof.other.job)} too.`
  return 'It is slow on the base branch too.'
}

/** A host took twice as long over the same tests, and the change is not the reason. */
export const slowRunner: Rule = ({ cause, job, last: { execution }, stillFailing: failing }, context) => {
  const slow = cause === 'pace' || cause === 'limit' ? slowHostOf(execution, context) : undefined
  if (!slow) return undefined
  const witness = slow.proof.kind === 'lane is healthy elsewhere' ? slow.proof.witness : undefined
  const stillFailing = failing && !(witness?.job === job && witness.attempt > execution.attempt)
  const host = quote(execution.host.name)
  const onBase = basePacesOn(execution.host.name, context.evidence.base)
  const slowOnBase = onBase.filter(ratio => isSlowPace(ratio, context.config.thresholds))
  return {
    verdict: 'slow-runner',
    reason: `${host} ${howSlow(slow)}${cause === 'limit' ? ', and hit the time limit' : ''}. ${sentenceOf(slow.proof)}`,
    nextStep: `${stillFailing ? RERUN : 'Nothing for this change.'} Report the machine to whoever runs it.`,
    clues:
      onBase.length > 0
        ? [`On the base branch, ${host} was slow in ${slowOnBase.length} of ${count(onBase.length, 'timed job')}.`]
        : [],
    stillFailing,
    groupBy: 'slow'
  }
}

slowRunner.wants = { greenJobs: jobsThatTookLong, logs: paceControls }
