import { wilson } from '../compare/statistics.ts'
import { count, number, percent } from '../../text/phrases.ts'
import { baseFlakeOf } from '../problems/base-flakes.ts'
import { countFailures, countPasses } from '../problems/past.ts'
import type { Context, Problem, Rule } from '../problems/problem.ts'
import { refusalClues } from '../findings/refusal.ts'
import { chance, inStep, newestBaseView, onHosts, times } from '../findings/wording.ts'
import { hasCause, hasFailedTest } from '../facts/observe.ts'

const HAPPENED: Record<string, string> = { 'unexpected-pass': 'It passed unexpectedly', crash: 'It crashed' }

/**
 * Says how often the base passed. After a single failure, it adds the highest flake rate that so many passes still
 * allow.
 */
function basePasses(problem: Problem, context: Context): string {
  const { history, cause, failedAttempts } = problem
  const ran = history.filter(({ state }) => state === 'passing' || state === 'failing')
  const passing = ran.filter(({ state }) => state === 'passing').length
  const passes = countPasses(
    problem,
    ran.flatMap(view => view.passes),
    context
  )
  const inAll = passes > passing ? `, ${number(passes)} times in all` : ''
  const record = `On the base branch it passed in ${passing} of ${count(ran.length, 'run')}${inAll}`
  if (cause || failedAttempts > 1) return `${record}.`
  const failures = countFailures(ran.flatMap(view => view.failures))
  const { high } = wilson(failures, failures + passes)
  return `${record}, which does not rule out a flake that fails up to ${percent(high)} of the time.`
}

function originOf(problem: Problem, context: Context, greenUnread: boolean): string {
  const flake = baseFlakeOf(problem, context)
  if (flake)
    return `The base branch fails this way only ${flake.shown} of ${count(flake.executions, 'time')}, so the chance that this is a flake's bad luck is ${chance(flake.probability)}.`
  if (greenUnread) return "The job is green in the base branch's latest run, whose results could not be read."
  const state = newestBaseView(problem.base)?.state
  if (state === 'passing') return basePasses(problem, context)
  return state === 'failing'
    ? 'The base branch fails too, but not provably in the same way.'
    : 'There is no result from the base branch to compare with.'
}

function nextStepOf({ cause, failedAttempts }: Problem, basePassed: boolean): string {
  if (!cause && failedAttempts === 1)
    return 'Fix it if it looks like your change. If not, one re-run tells: a flake will probably pass, and a regression will fail again.'
  const fix = basePassed ? 'Fix the change' : 'Fix it, or check whether the base branch fails too'
  return `${fix}. A re-run is unlikely to help.`
}

/** It failed in every attempt, of two or more. Or it failed once where the base passes. */
export const regression: Rule = (problem, context) => {
  const { cause, failedAttempts, failedIn, base, last } = problem
  const newest = newestBaseView(base)
  const greenUnread =
    newest?.state === 'unknown' && newest.unread.length > 0 && newest.unread.every(({ green }) => green)
  const basePassed = greenUnread || newest?.state === 'passing'
  if ((cause && cause !== 'build') || (failedAttempts < 2 && !basePassed)) return undefined
  const happened = cause ? 'The build failed' : (HAPPENED[last.failure.kind] ?? 'It failed')
  const often = failedAttempts === 2 ? 'both times' : `${failedAttempts > 2 ? 'all ' : ''}${times(failedAttempts)}`
  return {
    verdict: 'regression',
    reason: `${happened} ${often}${inStep(problem)}${onHosts(failedIn)}. ${originOf(problem, context, greenUnread)}`,
    nextStep: nextStepOf(problem, basePassed),
    clues: refusalClues(problem, context)
  }
}

regression.wants = { base: execution => hasFailedTest(execution) || hasCause(execution, 'build') }
