import { idledMostOfLimit } from '../fleet/faults.ts'
import { memoize } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import { familyOf } from '../../text/names.ts'
import { count, duration } from '../../text/phrases.ts'
import type { Context, Problem, Rule, Ruling } from '../problems/problem.ts'
import { inStep, onHosts } from '../findings/wording.ts'

const MINUTE_MS = 60_000
/** A slow host may take this many times as long over a test. */
const STALL_FACTOR = 3
const LEAST_STALL_MINUTES = 5
const NO_FIX = 'A re-run that passes does not fix a hang.'

/**
 * The longest time that a healthy test, or a program's start, went without a result. An entry counts as a test if it
 * shows no cases.
 */
const slowestIn = memoize(({ testAttempts, sessions }: Execution): number => {
  let slowestMs = sessions.reduce((most, { startupMs = 0 }) => Math.max(most, startupMs), 0)
  for (const { counted, failure, durationMs = 0 } of testAttempts)
    if (counted && (!failure || failure.kind === 'failure')) slowestMs = Math.max(slowestMs, durationMs)
  return slowestMs
})

/** Suggests `run`, with a stall that no test of the lane has come near, in this run or on the base. */
function suggestRun({ lane }: Problem, { lanes, evidence }: Context): Pick<Ruling, 'nextStep' | 'stallMinutes'> {
  const onBase = evidence.base.flatMap(({ executions }) => executions.filter(execution => execution.lane === lane))
  const slowestMs = [...(lanes.get(lane) ?? []), ...onBase].reduce((most, seen) => Math.max(most, slowestIn(seen)), 0)
  const minutes = Math.max(LEAST_STALL_MINUTES, Math.ceil((slowestMs * STALL_FACTOR) / MINUTE_MS))
  const basis =
    slowestMs > 0
      ? `The slowest test seen took ${duration(slowestMs)}.`
      : 'No test times were seen, so raise that if a test may be silent for longer.'
  const nextStep = `Put \`flake-triage run --stall ${minutes}m --\` in front of the test command, to get the stack of the next hang and still run the other tests. ${basis} ${NO_FIX}`
  return { nextStep, stallMinutes: minutes }
}

/**
 * A time limit ended a test or job that had stopped making progress. A test that was merely running then never reaches
 * this rule.
 */
export const hang: Rule = (problem, context) => {
  const { test, cause, failures, passes } = problem
  const hangs = failures.filter(
    ({ failure }) =>
      failure.kind === 'timeout' && (test !== null || (cause === 'limit' && idledMostOfLimit(failure.stall)))
  )
  const last = hangs.at(-1)
  if (!last || (test === null && last.of)) return undefined
  const { idleMs = 0, elapsedMs = 0 } = last.failure.stall ?? {}
  const usualMs = last.of && context.paces.usualTime(last.execution, last.of.key)
  const wait =
    idleMs > 0
      ? `made no progress for ${duration(idleMs)}${elapsedMs > idleMs * 1.05 ? ` of ${duration(elapsedMs)}` : ''}, until a limit ended it`
      : 'ran until its time limit ended it'
  const tally =
    test === null ? '' : `, in ${hangs.length} of ${count(problem.failedAttempts + passes.length, 'attempt')}`
  const usual = usualMs === undefined ? '' : ` It takes ${duration(usualMs)} when it passes.`
  const alone = hangs.some(({ failure }) => failure.passedAlone) ? ' It passed when it was retried alone.' : ''
  const hasStack = hangs.some(({ failure }) => failure.stack)
  return {
    verdict: 'hang',
    reason: `${test === null ? `The job${inStep(problem)}` : 'It'} ${wait}${tally}${onHosts(hangs.map(({ execution }) => execution))}.${usual}${alone}`,
    ...(hasStack ? { nextStep: `Read its stack for what it was waiting on. ${NO_FIX}` } : suggestRun(problem, context)),
    groupBy: test === null ? problem.step : familyOf(test)
  }
}
