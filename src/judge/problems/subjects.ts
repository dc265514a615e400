import { isUnread } from '../facts/observe.ts'
import { byText, groupBy, unique } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import type { Sighting, Subject, SubjectDetails } from '../../model/report.ts'
import type { Context, Judged } from './problem.ts'

/** The judged problems of one test, or of the job itself, that have one verdict in one job. */
export interface JudgedSubject {
  members: Judged[]
  /** The member that describes it: the latest that still fails. */
  lead: Judged
}

/** Of several steps that failed in one execution the first leads, since the later ones often fail because of it. */
function leadOf(members: [Judged, ...Judged[]]): Judged {
  const latest = members.findLast(member => member.stillFailing) ?? members.at(-1) ?? members[0]
  if (members.length === 1) return latest
  const isBeside = ({ problem, stillFailing }: Judged): boolean =>
    stillFailing === latest.stillFailing && problem.last.execution === latest.problem.last.execution
  return members.find(isBeside) ?? latest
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
    location: test === null && cause !== 'build' && cause !== 'step' ? undefined : last.failure.location,
    details
  }
}
