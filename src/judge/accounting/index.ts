import { lanesOf } from '../compare/base.ts'
import { plainFailure } from '../facts/results.ts'
import { groupBy } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import { count, list, quote } from '../../text/phrases.ts'
import { VERDICTS, type Outcome } from '../../model/report.ts'
import { jobProblem } from '../problems/job-problems.ts'
import type { Context, Judged } from '../problems/problem.ts'
import type { Doubt } from './doubt.ts'
import { ranNoTest } from './empty-runs.ts'
import { unexplainedJob, unnamedFailures, unreadEvidence } from './evidence.ts'
import { mayFail, unlistedFailures } from './needs.ts'
import { otherFailureInStep } from './other-output.ts'
import { newLinesInStep } from './other-lines.ts'
import { untestedInJob, untestedJobs } from './planned-work.ts'
import { unfinishedProgram } from './unfinished.ts'

/**
 * The accounting. Finding no new failure does not show that there is none, so after the rules this step looks for
 * whatever their verdicts leave unexplained, and makes each such thing an `unconfirmed` finding.
 */

const outcomeOf = ({ ruling }: Judged): Outcome => VERDICTS[ruling.verdict]
const wasCancelledByFailFast = ({ causes }: Execution): boolean => causes.some(({ kind }) => kind === 'fail-fast')

function judgedOf(execution: Execution, doubt: Doubt, context: Context): Judged {
  const { failure = plainFailure(''), step = '', ...ruling } = doubt
  const problem = jobProblem(doubt.failure ? 'step' : 'unread', step, [{ execution, failure }], context)
  return { problem, ruling: { verdict: 'unconfirmed', ...ruling }, stillFailing: true }
}

function lastGreenOf({ job, lane }: Execution, { evidence }: Context): Execution | undefined {
  const greens = evidence.base.flatMap(
    run =>
      lanesOf(run)
        .get(lane)
        ?.filter(({ green }) => green) ?? []
  )
  const sameJob = greens.filter(green => green.job === job)
  return sameJob.find(({ logRead }) => logRead) ?? sameJob[0] ?? greens[0]
}

/**
 * Something in a red job that its verdicts do not explain. `standing` are the failures that no later pass has cleared.
 */
function doubtAboutJob(execution: Execution, standing: Judged[], context: Context): Doubt | undefined {
  const failures = standing.filter(({ problem }) => problem.failedIn.includes(execution))
  const job = { execution, failures, lastGreen: lastGreenOf(execution, context), context }
  const outcomes = new Set(standing.map(outcomeOf))
  // An excused crash will come again on every re-run, so the tests that it keeps from running are always reported.
  const excusedCrash = failures.some(
    failure => outcomeOf(failure) === 'excused' && failure.problem.last.failure.kind !== 'failure'
  )
  const hiddenByCrash = excusedCrash ? untestedInJob(job) : undefined
  if (outcomes.has('blocking')) return hiddenByCrash
  // An outage leaves its job unfinished in many ways, and the re-run that it calls for is judged anew.
  const isOutage = failures.some(failure => outcomeOf(failure) === 'rerun-needed' && failure.ruling.verdict !== 'flaky')
  const furtherFailure = unexplainedJob(job) ?? (isOutage ? undefined : otherFailureInStep(job))
  if (furtherFailure || outcomes.has('rerun-needed')) return furtherFailure ?? hiddenByCrash
  return unnamedFailures(job) ?? untestedInJob(job) ?? unreadEvidence(job) ?? newLinesInStep(job)
}

/** Stands for a job that has no execution, or for the run as a whole. */
function placeholder(job: string, { evidence: { run } }: Context): Execution {
  const host = { name: 'unknown host', anonymous: true, traits: {} }
  const nothing = { steps: [], tools: {}, causes: [], testAttempts: [], sessions: [], startedAt: 0, completedAt: 0 }
  return {
    ...nothing,
    id: run.id,
    job,
    lane: job,
    attempt: run.attempt,
    url: run.url,
    green: false,
    host,
    logRead: false,
    incomplete: false
  }
}

const UNREAD_FILES: Doubt = {
  reason: 'Some of the files that were given could not be read, so there may be failures in them.',
  nextStep: 'Give the files again, whole, or leave out those that are no test results.',
  groupBy: 'unread files'
}

/** What keeps a run from being `passed` or `excused` although each of its finished jobs is accounted for. */
function doubtsAboutRun(red: Execution[], context: Context): Judged[] {
  const { run, executions, pendingJobs = [] } = context.evidence
  const failed = red.filter(execution => !wasCancelledByFailFast(execution))
  const cancelled: Doubt = {
    reason: 'Fail-fast cancelled the job because of a failure that is now excused or gone, so its work is not done.',
    nextStep: 'Run the job to its end, with `fail-fast: false` if need be.',
    groupBy: 'fail-fast',
    untested: failed.length > 0 ? count(red.length - failed.length, 'cancelled job') : undefined
  }
  const pending: Doubt = {
    reason: `${count(pendingJobs.length, 'job')} had not finished (${list(pendingJobs.map(quote), 3)}), so the run's result is not known yet.`,
    nextStep: 'Triage the run when it is over. Inside a run, list every other job under `needs`.',
    groupBy: 'pending'
  }
  // Local files come without GitHub's record of which attempt passed, so every file that was given must have been read.
  const unread = run.id === 0 ? executions.filter(execution => execution.incomplete && !red.includes(execution)) : []
  const skipped = untestedJobs(failed, context)
  const [firstFailed] = failed
  return [
    ...red.filter(wasCancelledByFailFast).map(execution => judgedOf(execution, cancelled, context)),
    ...unread.map(execution => judgedOf(execution, UNREAD_FILES, context)),
    ...pendingJobs.map(job => judgedOf(placeholder(job, context), pending, context)),
    ...(skipped && firstFailed ? [judgedOf(firstFailed, skipped, context)] : [])
  ]
}

const UNLISTED: Doubt = {
  reason:
    '`needs` says that this job did not succeed, but no job that GitHub lists is known to be that one, as when its matrix is empty or invalid.',
  nextStep:
    "Read the error on the run's page. If the job is listed there under another name, give the token `contents: read`.",
  groupBy: 'needs'
}

/** The rules' verdicts, and an `unconfirmed` one for each thing that they do not account for. */
export function account(judged: Judged[], context: Context): Judged[] {
  const { evidence, jobs } = context
  const latest = [...jobs.values()].flatMap(attempts => attempts.slice(-1))
  const allRed = latest.filter(({ green }) => !green)
  const allowed = new Set(allRed.filter(({ job }) => mayFail(job, evidence)).map(({ job }) => job))
  const red = allRed.filter(({ job }) => !allowed.has(job))
  const standing = groupBy(
    judged.filter(({ stillFailing }) => stillFailing),
    ({ problem }) => problem.job
  )
  const all = [
    ...judged.map(failure => (allowed.has(failure.problem.job) ? { ...failure, mayFail: true } : failure)),
    ...red.flatMap(execution => {
      const doubt =
        !wasCancelledByFailFast(execution) && doubtAboutJob(execution, standing.get(execution.job) ?? [], context)
      return doubt ? [judgedOf(execution, doubt, context)] : []
    }),
    ...latest.flatMap(execution => {
      const blocks = standing.get(execution.job)?.some(failure => outcomeOf(failure) === 'blocking')
      if (blocks || allowed.has(execution.job)) return []
      const doubt = (execution.green && unfinishedProgram(execution)) || ranNoTest(execution, context)
      return doubt ? [judgedOf(execution, doubt, context)] : []
    }),
    ...unlistedFailures(evidence).map(id => judgedOf(placeholder(id, context), UNLISTED, context))
  ]
  const looksDone = all.every(failure => !failure.stillFailing || failure.mayFail || outcomeOf(failure) === 'excused')
  return looksDone ? [...all, ...doubtsAboutRun(red, context)] : all
}
