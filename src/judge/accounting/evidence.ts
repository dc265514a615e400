import { count } from '../../text/phrases.ts'
import type { Doubt, RedJob } from './doubt.ts'
import { sumOf } from '../../model/collections.ts'
import { isLogMissing } from '../facts/observe.ts'

const FRESH_EVIDENCE = 'Run the job again for fresh evidence.'

/** A red job needs a failure that was read. */
export const unexplainedJob = ({ failures }: RedJob): Doubt | undefined =>
  failures.length > 0
    ? undefined
    : {
        reason: 'The job is red, but no failure that was read accounts for it.',
        nextStep: 'Open the job and read its failed step.',
        groupBy: 'unexplained'
      }

/** A tool must name as many failures as it counts. */
export function unnamedFailures({ execution }: RedJob): Doubt | undefined {
  const unnamed = sumOf(execution.sessions, session => session.unnamedFailures ?? 0)
  if (unnamed === 0) return undefined
  return {
    reason: `The test tool counts ${count(unnamed, 'more failure')} than its output names, so there may be a new one.`,
    nextStep: 'Have the tool name every failure, or upload its report.',
    groupBy: 'unnamed failures'
  }
}

/** A red job's log and reports must have been read to their end. */
export function unreadEvidence({ execution }: RedJob): Doubt | undefined {
  const { incomplete, logCut, loggedSteps = [] } = execution
  const what = incomplete
    ? "Some of the job's results could not be read"
    : isLogMissing(execution)
      ? "The job's log could not be read"
      : logCut
        ? "The job's log stops before the job's end"
        : loggedSteps.some(step => step.failed && step.overflowed)
          ? 'The failed step printed too many errors to compare'
          : undefined
  if (what === undefined) return undefined
  return { reason: `${what}, so there may be other failures.`, nextStep: FRESH_EVIDENCE, groupBy: what }
}
