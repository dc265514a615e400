import { isSameFailure } from '../../evidence/fingerprint.ts'
import { isPlausible } from '../../evidence/flakiness.ts'
import { count, list, percent, quote } from '../../model/phrases.ts'
import { baseFlakeOf } from '../base-flakes.ts'
import { suspectsOf } from '../test-order.ts'
import type { Rule } from '../problem.ts'
import { onHosts, RERUN, times } from '../wording.ts'

/** It failed and passed in one job on one commit. */
export const flakyHere: Rule = (problem, context) => {
  const { cause, passes, failedIn, failedAttempts, history, last, stillFailing } = problem
  if (passes.length === 0 || (cause && cause !== 'build' && cause !== 'step')) return undefined
  // A step that fails for no known cause may hold any failure, so an earlier pass does not excuse it.
  if (cause === 'step' && stillFailing) return undefined
  const hidden = problem.unread.length + failedIn.filter(({ logRead, steps }) => !logRead && steps.length > 0).length
  if (stillFailing && hidden > 0 && failedAttempts + problem.unread.length > 1) {
    return {
      verdict: 'unconfirmed',
      reason:
        'It has passed on this commit, but the logs that could show whether its failures follow the hardware are gone.',
      nextStep: 'Run the job again for fresh evidence.'
    }
  }
  const suspects = suspectsOf(problem)
  const isNew =
    !history.some(view => view.failures.some(({ failure }) => isSameFailure(last.failure, failure))) &&
    !baseFlakeOf(problem, context)
  const order =
    suspects.length === 0 ? '' : ` It failed only after ${list(suspects.map(quote), 3)} had run in the same process.`
  const fix =
    suspects.length > 0
      ? 'Replay that order, and look for state that the suspects leave behind.'
      : isNew
        ? 'Check whether the change brought the flake in.'
        : 'Nothing for this change; fix or quarantine the test.'
  return {
    verdict: 'flaky',
    reason: `It failed ${times(failedAttempts)}${onHosts(failedIn)} and passed ${times(passes.length)}${onHosts(passes)}, on the same commit.${order}`,
    nextStep: stillFailing ? `${RERUN} ${fix}` : fix,
    suspects,
    isNew
  }
}

/** The base flakes the same way, often enough for this many failures in a row to be plausible. */
export const flakyOnBase: Rule = (problem, context) => {
  const flake = baseFlakeOf(problem, context)
  if (!flake || !isPlausible(flake.probability, context.config.thresholds)) return undefined
  const where = flake.family ? `, in its family ${quote(flake.family)}` : ''
  return {
    verdict: 'flaky',
    reason: `The base fails the same way in ${flake.shown} of ${count(flake.executions, 'execution')}${where}, so ${count(flake.streak, 'failure')} in a row has a chance of ${percent(flake.probability)}.`,
    nextStep: RERUN
  }
}
