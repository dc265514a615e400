import { count, duration, list, number, quote } from '../../model/phrases.ts'
import { isSlow, slowHosts } from '../slowness.ts'
import type { Rule } from '../problem.ts'

/** It hit a limit while making progress, and no slow host is to blame. */
export const overBudget: Rule = ({ cause, job, last: { execution, failure } }, context) => {
  if (cause !== 'limit') return undefined
  const pace = context.paces.of(execution)
  const { grown, added } = context.paces.growth(execution)
  const hosts = slowHosts(context.jobs.get(job) ?? [], context).length
  const why = !pace
    ? 'there is nothing to compare its pace with'
    : isSlow(execution, context)
      ? `its tests took ${pace.ratio.toFixed(1)}× as long as ${pace.against}, on ${count(hosts, 'host')}, and no host ran them at a healthy pace`
      : `its pace was healthy (${pace.ratio.toFixed(1)}× ${pace.against})`
  const unrun = execution.sessions.reduce((sum, session) => sum + session.unrun, 0)
  const growth = grown.map(({ test, ms, usualMs }) => `${quote(test)} (${duration(usualMs)} to ${duration(ms)})`)
  return {
    verdict: 'over-budget',
    reason: `It hit a time limit${failure.stall ? ` after ${duration(failure.stall.elapsedMs)} while making progress` : ''}; ${why}.`,
    nextStep: 'Speed up what grew, split the suite or raise the limit. A re-run will probably hit it again.',
    clues: [
      growth.length > 0 ? `The tests that grew most: ${list(growth, 5)}.` : [],
      added > 0 ? `${number(added)} of the tests that it ran are not in what it was compared with.` : [],
      unrun > 0 ? `${count(unrun, 'test')} never started.` : []
    ].flat(),
    groupBy: 'limit'
  }
}
