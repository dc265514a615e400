import { plainFailure } from '../evidence/results.ts'
import type { Execution } from '../model/execution.ts'
import { count } from '../model/phrases.ts'
import { VERDICTS } from '../model/report.ts'
import { jobProblem } from './job-problems.ts'
import type { Context, Ruling, Problem } from './problem.ts'
import { traitsOf } from '../tools/index.ts'

export interface Judged {
  problem: Problem
  ruling: Ruling
  stillFailing: boolean
}

export function doubt(
  execution: Execution,
  reason: string,
  nextStep: string,
  groupBy: string,
  context: Context
): Judged {
  const problem = jobProblem('unread', '', [{ execution, failure: plainFailure('') }], context)
  return { problem, ruling: { verdict: 'unconfirmed', reason, nextStep, groupBy }, stillFailing: true }
}

const isFailFast = ({ causes }: Execution): boolean => causes.some(({ kind }) => kind === 'fail-fast')

/** Keeps a red job from looking better than it is: its excuses must account for all of it. */
export function guardJob(executions: Execution[], judged: Judged[], context: Context): Judged[] {
  const latest = executions.at(-1)
  if (!latest || latest.green || isFailFast(latest)) return []
  const standing = judged.filter(member => member.stillFailing)
  const outcomes = new Set(standing.map(({ ruling }) => VERDICTS[ruling.verdict]))
  const inLatest = standing.filter(({ problem }) => problem.failedIn.includes(latest))
  const unrun = latest.sessions.reduce((sum, session) => sum + session.unrun, 0)
  const stoppedIn = new Set(
    inLatest.flatMap(({ problem: { last } }) => (last.failure.kind === 'failure' ? [] : last.of?.session))
  )
  // Only some tools announce a count, which covers the tests after the one that was running.
  const uncounted = latest.sessions.some(
    session =>
      !session.finished && session.origin === 'log' && !(stoppedIn.has(session) && traitsOf(session).announcesCount)
  )
  const skippedSteps = latest.steps.some(
    ({ name, conclusion }) =>
      conclusion === 'skipped' && /\btests?$|^(?:run )?tests?\b(?! (?:report|result))/i.test(name)
  )
  const excusedStop = inLatest.some(
    ({ ruling, problem }) => VERDICTS[ruling.verdict] === 'excused' && problem.last.failure.kind !== 'failure'
  )
  if (
    (excusedStop || (inLatest.length > 0 && outcomes.size === 1 && outcomes.has('excused'))) &&
    (unrun > 0 || uncounted || (excusedStop && skippedSteps))
  ) {
    const reason = `An excused failure kept ${unrun > 0 ? count(unrun, 'other test') : 'the tests after it'} from running, so nothing is known of them.`
    return [doubt(latest, reason, 'Run the job with the excused test filtered out.', 'unrun', context)]
  }
  if (outcomes.has('blocking')) return []
  if (inLatest.length === 0)
    return [
      doubt(
        latest,
        'The job is red, but no failure that was read accounts for it.',
        'Open the job and read its failed step.',
        'unexplained',
        context
      )
    ]
  if (!latest.incomplete || outcomes.has('rerun-needed')) return []
  return [
    doubt(
      latest,
      "Some of the job's results could not be read, so they may hold other failures.",
      'Run the job again for fresh evidence.',
      'incomplete',
      context
    )
  ]
}

/** Jobs that fail-fast cancelled give no finding, unless nothing else would make them run again. */
export function guardCancelled(judged: Judged[], context: Context): Judged[] {
  if (judged.some(({ ruling, stillFailing }) => stillFailing && VERDICTS[ruling.verdict] !== 'excused')) return []
  const reason =
    'Fail-fast cancelled the job because of a failure that is now excused or gone, so its work is not done.'
  return [...context.jobs.values()]
    .flatMap(executions => executions.at(-1) ?? [])
    .filter(isFailFast)
    .map(latest =>
      doubt(latest, reason, 'Run the job to its end, with `fail-fast: false` if need be.', 'fail-fast', context)
    )
}
