import type { Finding, Subject } from '../../model/report.ts'
import type { TicketLink, Topic } from '../../model/tickets.ts'
import { familyOf, laneOf } from '../../text/names.ts'
import { steadyNameOf } from '../compare/lanes/job-name.ts'
import { hostsOf } from '../problems/subjects.ts'

/** A job's name may hold a date or a version, and it is still the same job. */
export const keyOfName = (of: Topic['of'], name: string): string => (of === 'jobs' ? steadyNameOf(name) : name)

export const isAbout = ({ of, names }: Topic, name: string): boolean =>
  names.some(known => keyOfName(of, known) === keyOfName(of, name))

/** The names under which a ticket would hold a finding. */
function namesOf({ subjects, hosts, verdict, fleetNote }: Finding, of: Topic['of']): string[] {
  const isOfHost = verdict === 'slow-runner' || fleetNote !== undefined
  if (isOfHost || of === 'host') return isOfHost && of === 'host' ? hosts : []
  const [first] = subjects
  if (!first) return []
  if (first.test !== null) return of === 'tests' ? [familyOf(first.test)] : []
  return of === 'jobs' && verdict === 'preexisting' ? [laneOf(first.job)] : []
}

const ticketOf = (finding: Finding, tickets: TicketLink[]): string | undefined =>
  tickets.find(({ topic }) => namesOf(finding, topic.of).some(name => isAbout(topic, name)))?.url

function subjectWithTicket(subject: Subject, finding: Finding, tickets: TicketLink[]): Subject {
  const { details } = subject
  if (!details) return subject
  const hosts = hostsOf([subject])
  return { ...subject, details: { ...details, ticket: ticketOf({ ...finding, subjects: [subject], hosts }, tickets) } }
}

/** Links a finding, and each further subject, to the open ticket of its test, build or host. That excuses nothing. */
export function withTicket(finding: Finding, tickets: TicketLink[]): Finding {
  if (tickets.length === 0) return finding
  const subjects = finding.subjects.map(subject => subjectWithTicket(subject, finding, tickets))
  return { ...finding, subjects, ticket: ticketOf(finding, tickets) }
}
