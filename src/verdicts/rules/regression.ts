import { count, percent } from '../../model/phrases.ts'
import { baseFlakeOf } from '../base-flakes.ts'
import type { Rule } from '../problem.ts'
import { inStep, newestBaseView, onHosts } from '../wording.ts'

/** It failed in every attempt, of two or more. Or it failed once where the base passes. */
export const regression: Rule = (problem, context) => {
  const { cause, failedAttempts, failedIn, base, last } = problem
  const newest = newestBaseView(base)
  const greenUnread =
    newest?.state === 'unknown' && newest.unread.length > 0 && newest.unread.every(({ green }) => green)
  const state = greenUnread ? 'passing' : newest?.state
  if ((cause && cause !== 'build') || (failedAttempts < 2 && state !== 'passing')) return undefined
  const passing = base.filter(view => view.state === 'passing').length
  const flake = baseFlakeOf(problem, context)
  const origin = flake
    ? `The base flakes this way in only ${flake.shown} of ${count(flake.executions, 'execution')}: the chance of this is ${flake.probability < 0.001 ? 'under 0.1%' : percent(flake.probability)}.`
    : greenUnread
      ? "The job is green on the base's latest run, whose results could not be read."
      : state === 'passing'
        ? `The base passed it in ${passing} of ${count(base.filter(view => view.state === 'passing' || view.state === 'failing').length, 'run')}.`
        : state === 'failing'
          ? 'The base fails too, but not provably in the same way.'
          : 'With no base to compare, its origin is unknown.'
  const what = cause
    ? `The build failed${inStep(problem)}`
    : last.failure.kind === 'unexpected-pass'
      ? 'It passed unexpectedly'
      : last.failure.kind === 'crash'
        ? 'It crashed'
        : 'It failed'
  return {
    verdict: 'regression',
    reason: `${what} ${failedAttempts > 1 ? `in ${failedAttempts} of ${failedAttempts} tries` : 'once'}${onHosts(failedIn)}. ${origin}`,
    nextStep:
      state === 'passing'
        ? 'Fix the change; a re-run will not help.'
        : 'Fix it, or check whether the base fails too; a re-run will not help.'
  }
}
