import { isPlausible } from '../compare/flakiness.ts'
import { isSameOccurrence } from '../compare/failures/same-failure.ts'
import { chanceOfAtLeast, type Counts } from '../compare/statistics.ts'
import { testedSameCode } from '../compare/tested-code.ts'
import { count, list, quote } from '../../text/phrases.ts'
import { traitsOf } from '../../read/tools/index.ts'
import { baseFlakeOf } from '../problems/base-flakes.ts'
import { suspectsOf } from '../problems/test-order.ts'
import { countFailures, countPasses } from '../problems/past.ts'
import type { Context, Problem, Rule } from '../problems/problem.ts'
import { chance, onHosts, RERUN, times } from '../findings/wording.ts'
import { environment } from './environment.ts'
import { isLogMissing } from '../facts/observe.ts'

/** How often the base fails in the same way, if it ever does. */
function baseRecordOf(problem: Problem, context: Context): Counts | undefined {
  const { history, last } = problem
  const failures = history.flatMap(view => view.failures)
  const alike = countFailures(failures.filter(before => isSameOccurrence(last, before, context)))
  if (alike > 0) {
    const passes = countPasses(
      problem,
      history.flatMap(view => view.passes),
      context
    )
    return { failures: alike, executions: countFailures(failures) + passes }
  }
  const inFamily = baseFlakeOf(problem, context)
  return inFamily && { failures: inFamily.shown, executions: inFamily.executions }
}

/** One failure is never evidence that a flake got worse, however rare the flake is. */
const failsMoreOften = (here: Counts, onBase: Counts, { config }: Context): boolean =>
  here.failures > 1 && !isPlausible(chanceOfAtLeast(here, onBase.failures / onBase.executions), config.thresholds)

function adviceOn(suspects: string[], isNew: boolean, gotWorse: boolean): string {
  if (suspects.length > 0) return 'Run the tests in that order, and look for state that the earlier ones leave behind.'
  if (isNew) return 'Check whether the change brought the flake in.'
  return gotWorse
    ? 'Check whether the change made the flake worse.'
    : 'Nothing for this change; fix or quarantine the test.'
}

/** It failed and passed in one job on one commit. */
export const flakyHere: Rule = (problem, context) => {
  const { cause, passes, failedIn, failedAttempts, stillFailing } = problem
  if (passes.length === 0 || (cause && cause !== 'build' && cause !== 'step')) return undefined
  // A step that fails for no known cause may hold any failure, so an earlier pass does not excuse it.
  if (cause === 'step' && stillFailing) return undefined
  if (stillFailing && !passes.some(pass => testedSameCode(pass, problem.last.execution))) return undefined
  const hidden = problem.unread.length + failedIn.filter(isLogMissing).length
  if (stillFailing && hidden > 0 && failedAttempts + problem.unread.length > 1) {
    return {
      verdict: 'unconfirmed',
      reason:
        'It has passed on this commit, but the logs that could show whether its failures follow the hardware are gone.',
      nextStep: 'Run the job again for fresh evidence.'
    }
  }
  const suspects = suspectsOf(problem)
  const here = { failures: failedAttempts, executions: failedAttempts + countPasses(problem, passes, context) }
  const onBase = baseRecordOf(problem, context)
  const isNew = onBase === undefined
  const gotWorse = onBase !== undefined && failsMoreOften(here, onBase, context)
  const reason = [
    `It failed ${times(failedAttempts)}${onHosts(failedIn)} and passed ${times(here.executions - failedAttempts)}${onHosts(passes)}, on the same commit.`,
    gotWorse &&
      `That is far more often than on the base branch, where it failed ${onBase.failures} of ${count(onBase.executions, 'time')}.`,
    suspects.length > 0 && `It failed only after ${list(suspects.map(quote), 3)} had run in the same process.`
  ]
  const fix = adviceOn(suspects, isNew, gotWorse)
  return {
    verdict: 'flaky',
    reason: reason.filter(Boolean).join(' '),
    nextStep: stillFailing ? `${RERUN} ${fix}` : fix,
    suspects,
    isNew,
    yours: gotWorse
  }
}

/** The base flakes the same way, often enough for this many failures in a row to be plausible. */
export const flakyOnBase: Rule = (problem, context) => {
  const flake = baseFlakeOf(problem, context)
  if (!flake || !isPlausible(flake.probability, context.config.thresholds)) return undefined
  const repeat =
    flake.streak > 1 ? ` The chance of ${flake.streak} failures in a row is ${chance(flake.probability)}.` : ''
  const where = flake.family ? `, in other tests of ${quote(flake.family)}` : ''
  return {
    verdict: 'flaky',
    reason: `The base branch fails the same way ${flake.shown} of ${count(flake.executions, 'time')}${where}.${repeat}`,
    nextStep: RERUN
  }
}

/** The test's own tool stopped it at its limit, and went on. A limit on a whole program or job is not the test's. */
const hitOwnLimit = ({ failure, of }: Problem['last']): boolean =>
  of !== undefined &&
  of.session.finished &&
  !of.session.restarted &&
  !traitsOf(of.session).runsPrograms &&
  !failure.stack

/** A test that hits its own time limit now and then on the base is a flake like any other, and no hang. */
export const flakyAtOwnLimit: Rule = (problem, context) => {
  const timeouts = problem.failures.filter(({ failure }) => failure.kind === 'timeout')
  if (timeouts.length === 0 || !timeouts.every(hitOwnLimit) || !baseFlakeOf(problem, context)) return undefined
  return environment(problem, context) ?? flakyHere(problem, context) ?? flakyOnBase(problem, context)
}
