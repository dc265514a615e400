import { isUnread } from '../facts/observe.ts'
import { byText, groupBy, unique } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import { stableTitle, type LoggedStep } from '../../model/logged-step.ts'
import type { Sighting, Subject, SubjectDetails } from '../../model/report.ts'
import type { Failure } from '../../model/tests.ts'
import { shownLocationOf } from '../../read/headline/headline.ts'
import type { Context, Judged, Problem } from './problem.ts'

/** The judged problems of one test, or of the job itself, that have one verdict in one job. */
export interface JudgedSubject {
  members: Judged[]
  /** The member that describes it: the latest that still fails. */
  lead: Judged
}

/** The steps that run whatever has happened, such as uploads, seldom take longer than this. */
const WIND_UP_MS = 60_000

/**
 * Whether the job did most of its work after this failed step, and then failed again. A log without the job's record
 * does not show `continue-on-error`, but such a step most likely had it.
 */
function jobWentOn({ step, last: { execution } }: Problem): boolean {
  const steps = execution.loggedSteps ?? []
  const end =
    steps.findIndex(({ failed, title, name }) => failed && name === undefined && title === stableTitle(step ?? '')) + 1
  const timeOf = (some: LoggedStep[]): number => some.reduce((sum, { durationMs = 0 }) => sum + durationMs, 0)
  const laterMs = timeOf(steps.slice(end, steps.findLastIndex(({ failed }) => failed) + 1))
  return end > 0 && laterMs > Math.max(WIND_UP_MS, timeOf(steps.slice(0, end)))
}

/** Of several steps that failed in one execution the first that stopped the job leads, since later ones often fail because of it. */
function leadOf(members: [Judged, ...Judged[]]): Judged {
  const latest = members.findLast(member => member.stillFailing) ?? members.at(-1) ?? members[0]
  if (members.length === 1) return latest
  const isBeside = ({ problem, stillFailing }: Judged): boolean =>
    stillFailing === latest.stillFailing && problem.last.execution === latest.problem.last.execution
  return members.find(member => isBeside(member) && !jobWentOn(member.problem)) ?? latest
}

export function judgedSubjectsOf(judged: Judged[]): JudgedSubject[] {
  const groups = [...groupBy(judged, ({ problem }) => problem.job).values()]
    .flatMap(inJob => [...groupBy(inJob, ({ ruling }) => ruling.verdict).values()])
    .flatMap(withVerdict => [...groupBy(withVerdict, ({ problem }) => problem.test).values()])
  return groups.map(members => ({ members, lead: leadOf(members) }))
}

function resultIn(execution: Execution, members: Judged[]): Sighting['result'] {
  const failing = members.find(({ problem }) => problem.failedIn.includes(execution))?.problem
  const passed = members.some(({ problem }) => problem.passes.includes(execution))
  if (failing?.cause === 'pace') return 'slow'
  if (failing) return passed && failing.test !== null ? 'retried' : 'failed'
  if (passed) return 'passed'
  return isUnread(execution) ? 'unread' : 'not-run'
}

/**
 * The failure to show. Some services go on after a failed command, and their commands have no names to tell them apart.
 * The first is shown then, unless the verdict rests on a comparison of the last.
 */
export function shownFailureOf({ problem: { test, failures, last }, ruling }: Judged): Failure {
  const isFirstShown = test === null && ruling.verdict === 'unconfirmed'
  return ((isFirstShown && failures.find(({ execution }) => execution === last.execution)) || last).failure
}

/** The hosts that the subjects went wrong on. */
export const hostsOf = (subjects: Subject[]): string[] =>
  unique(
    subjects
      .flatMap(({ executions }) => executions)
      .flatMap(({ host, result }) => (result === 'failed' || result === 'retried' || result === 'slow' ? host : []))
  ).sort(byText)

export function subjectOf({ members, lead }: JudgedSubject, { jobs }: Context, details?: SubjectDetails): Subject {
  const { job, test, cause, last } = lead.problem
  const session = test === null ? undefined : last.of?.session
  return {
    job,
    test,
    stillFailing: lead.stillFailing,
    isNew: members.some(({ ruling }) => ruling.isNew) || undefined,
    reason: lead.ruling.reason,
    executions: (jobs.get(job) ?? []).map(execution => ({
      id: execution.id,
      attempt: execution.attempt,
      host: execution.host.name,
      result: resultIn(execution, members)
    })),
    harness: session?.harness,
    entry: session?.entry,
    location:
      test === null && cause !== 'build' && cause !== 'step' ? undefined : shownLocationOf(shownFailureOf(lead)),
    details
  }
}
