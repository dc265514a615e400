import type { Execution } from '../../model/execution.ts'
import { count, duration, list, number, quote } from '../../text/phrases.ts'
import type { Context, Rule } from '../problems/problem.ts'
import { countSlowHosts, slownessOf } from '../problems/slowness.ts'
import { howSlow, timesAsLong } from '../findings/wording.ts'
import { sumOf } from '../../model/collections.ts'
import { hasCause } from '../facts/observe.ts'

function cluesOf(execution: Execution, { paces }: Context): string[] {
  const { grown, added } = paces.growth(execution)
  const growth = grown.map(({ test, ms, usualMs }) => `${quote(test)} (${duration(usualMs)} to ${duration(ms)})`)
  const unrun = sumOf(execution.sessions, session => session.unrun)
  return [
    growth.length > 0 ? `The tests that grew most: ${list(growth, 5)}.` : [],
    added > 0 ? `${number(added)} of the tests that it ran are not in what it was compared with.` : [],
    unrun > 0 ? `${count(unrun, 'test')} never started.` : []
  ].flat()
}

function speedOf(execution: Execution, context: Context): string {
  const slowness = slownessOf(execution, context)
  if (slowness) {
    const hosts = countSlowHosts(context.lanes.get(execution.lane) ?? [], context)
    const verdict = hosts > 1 ? `This work was slow on ${hosts} machines` : 'Nothing shows that the machine is slow'
    return `It ${howSlow(slowness)}. ${verdict}, so the change may be the cause.`
  }
  const pace = context.paces.of(execution)
  return pace
    ? `Its tests ran at normal speed (${timesAsLong(pace)}).`
    : 'There is no other run to compare its speed with.'
}

/** Names a test that passed and used up most of the time. The limit then fell on another. */
function longestTestOf({ testAttempts }: Execution, elapsedMs = Infinity): string {
  const longest = testAttempts.find(
    ({ status, counted, durationMs = 0 }) =>
      status === 'passed' && counted && durationMs * 2 > elapsedMs && durationMs <= elapsedMs
  )
  return longest ? ` ${quote(longest.name)} took ${duration(longest.durationMs ?? 0)}.` : ''
}

/** It hit a time limit while making progress, or was slow without hitting one, and no slow host is to blame. */
export const overBudget: Rule = ({ cause, lane, last: { execution, failure } }, context) => {
  if (cause !== 'limit' && cause !== 'pace') return undefined
  const found = { verdict: 'over-budget', clues: cluesOf(execution, context) } as const
  if (cause === 'pace') {
    return {
      ...found,
      reason: speedOf(execution, context),
      nextStep: 'Check whether the change made these tests slower. No time limit was hit, so this does not block.',
      groupBy: `slow ${lane}`
    }
  }
  const after = failure.stall ? ` after ${duration(failure.stall.elapsedMs)}, while still making progress` : ''
  return {
    ...found,
    reason: `It hit a time limit${after}.${longestTestOf(execution, failure.stall?.elapsedMs)} ${speedOf(execution, context)}`,
    nextStep: 'Speed up what grew, split the suite or raise the limit. A re-run will probably hit it again.',
    groupBy: 'limit'
  }
}

overBudget.wants = { base: execution => hasCause(execution, 'limit') }
