import type { KnownIssue } from '../../model/config.ts'
import { fits } from '../../text/names.ts'
import { isoDay } from '../../text/phrases.ts'
import type { Candidate, QuarantinePlan } from '../../model/quarantine-list.ts'
import type { Finding, Report } from '../../model/report.ts'

/** Stands in an entry until the user gives a ticket. */
export const NO_TICKET = 'link to the ticket'
const USUAL_EXPIRY_MS = 30 * 86_400_000

export const usualExpiry = (date: string): string => isoDay(Date.parse(date) + USUAL_EXPIRY_MS)

/** The message up to its first number. It keeps an entry from excusing another failure of the test. */
function steadyMessage({ message }: Finding): string | undefined {
  const start = /^[^\d*…\p{Cc}]{4,80}/u.exec(message)?.[0].trim()
  return start && /\w{3}/.test(start) ? start : undefined
}

/** The narrowest entry that excuses a failure. Local files do not tell which job of CI they are from. */
function entryOf({ test, subject, finding, execution }: Candidate, report: Report): Partial<KnownIssue> {
  const lane = report.run.id === 0 ? undefined : (execution?.lane ?? subject.job)
  const message = steadyMessage(finding)
  return { test, ...(lane && { lane }), ...(message && { message }) }
}

const covers = (known: KnownIssue, entry: Partial<KnownIssue>, { subject, finding }: Candidate): boolean =>
  (known.test === undefined || fits(known.test, entry.test ?? '')) &&
  (known.lane === undefined || fits(known.lane, entry.lane ?? '') || fits(known.lane, subject.job)) &&
  finding.message.toLowerCase().includes(known.message?.toLowerCase() ?? '')

/** The entries to add for the candidates, given those that are in force. */
export function newEntries(
  candidates: Candidate[],
  report: Report,
  inForce: KnownIssue[],
  terms: Pick<KnownIssue, 'ticket' | 'expiry'>
): KnownIssue[] {
  const added: KnownIssue[] = []
  for (const candidate of candidates) {
    const entry = entryOf(candidate, report)
    if (![...inForce, ...added].some(known => covers(known, entry, candidate))) added.push({ ...entry, ...terms })
  }
  return added
}

export function planKnownIssues(...args: Parameters<typeof newEntries>): QuarantinePlan {
  const items = newEntries(...args)
  return {
    additions: items.length > 0 ? [{ path: ['known-issues'], items }] : [],
    refusals: [],
    note: 'The tests still run, and a hang still takes its time. A pull request is judged by the file on its base branch.'
  }
}
