import { familyOf } from '../../model/names.ts'
import { count, duration } from '../../model/phrases.ts'
import { idledMostOfLimit } from '../../evidence/fleet/faults.ts'
import type { Rule } from '../problem.ts'
import { inStep, onHosts } from '../wording.ts'

/** A limit ended it while nothing advanced. A test's timeouts get this far only if it had stalled. */
export const hang: Rule = (problem, { paces }) => {
  const { test, cause, failures, passes } = problem
  const hangs = failures.filter(
    ({ failure }) =>
      failure.kind === 'timeout' && (test !== null || (cause === 'limit' && idledMostOfLimit(failure.stall)))
  )
  const last = hangs.at(-1)
  if (!last || (test === null && last.of)) return undefined
  const { idleMs = 0, elapsedMs = 0 } = last.failure.stall ?? {}
  const usualMs = last.of && paces.usualTime(last.execution, last.of.key)
  const wait =
    idleMs > 0
      ? `made no progress for ${duration(idleMs)}${elapsedMs > idleMs * 1.05 ? ` of ${duration(elapsedMs)}` : ''}, until a limit ended it`
      : 'ran until its time limit ended it'
  const tally =
    test === null ? '' : `, in ${hangs.length} of ${count(problem.failedAttempts + passes.length, 'try', 'tries')}`
  const usual = usualMs === undefined ? '' : ` It takes ${duration(usualMs)} when it passes.`
  return {
    verdict: 'hang',
    reason: `${test === null ? `The job${inStep(problem)}` : 'It'} ${wait}${tally}${onHosts(hangs.map(one => one.execution))}.${usual}`,
    nextStep: 'Reproduce it and take a stack trace while it waits. A re-run that passes does not fix a hang.',
    groupBy: test === null ? problem.step : familyOf(test)
  }
}
