import { memoize } from '../../model/collections.ts'
import type { KnownIssue, RecordedFailure } from '../../model/config.ts'
import type { Report, Subject } from '../../model/report.ts'
import { isoDay } from '../../text/phrases.ts'
import { blockLines } from '../../text/yaml/write.ts'

/** The entries of `known-issues` that flake-triage writes. */

export const KNOWN_ISSUES = 'known-issues'
/** Stands in an entry until the user gives a ticket. */
export const NO_TICKET = 'link to the ticket'
const USUAL_EXPIRY_MS = 30 * 86_400_000

export type Terms = Pick<KnownIssue, 'ticket' | 'expiry'>

export const usualExpiry = (date: string): string => isoDay(Date.parse(date) + USUAL_EXPIRY_MS)

const lanesOf = memoize(({ executions }: Report) => new Map(executions.map(({ job, lane }) => [job, lane])))

export const laneIn = (report: Report, { job }: Subject): string => lanesOf(report).get(job) ?? job

/** The entry that excuses just these failures of a test. Local files do not tell which job of CI they are from. */
export const entryFor = (subject: Subject, failures: RecordedFailure[], report: Report, terms: Terms): KnownIssue => ({
  test: subject.test ?? '',
  lane: report.run.id === 0 ? undefined : laneIn(report, subject),
  failures,
  ...terms
})

export const knownIssuesText = (entries: KnownIssue[]): string =>
  blockLines({ [KNOWN_ISSUES]: [...new Map(entries.map(entry => [JSON.stringify(entry), entry])).values()] }).join('\n')
