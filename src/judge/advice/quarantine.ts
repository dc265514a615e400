import { groupBy, unique } from '../../model/collections.ts'
import { familyOf } from '../../text/names.ts'
import { list, quote } from '../../text/phrases.ts'
import { inert, shellWord } from '../../text/plain-text.ts'
import type { Finding, Report, Subject } from '../../model/report.ts'
import { PROFILES } from '../../read/profiles/index.ts'
import type { Offer } from '../../read/tools/commands.ts'
import { toolNamed } from '../../read/tools/index.ts'
import { entryFor, knownIssuesText, NO_TICKET, usualExpiry } from './known-issues.ts'
import { hostsOf } from '../problems/subjects.ts'
import { isOffered, objectionInRun, siblingsOf, type Candidate } from './quarantine-choice.ts'

const DRIFT_WARNING = 'The name holds an index, which will drift to another case when parameters are added or removed.'

const testsOf = (candidates: Candidate[]): string[] => unique(candidates.map(({ test }) => test))

const holdsIndex = (test: string): boolean =>
  familyOf(test) !== test && /\/\d+(?:$|\.)|_id_\d+$|\[[a-z_]*\d+\]$/.test(test)

const withNotes = (offer: Offer, notes: (string | false | undefined)[]): Offer => ({
  ...offer,
  note: notes.filter(Boolean).join(' ') || undefined
})

function siblingsNote(tests: string[]): string {
  const flags = unique(tests.map(siblingsOf)).map(pattern => `--test ${shellWord(pattern)}`)
  return `A sibling may hang next, and cost as long again; ${quote(flags.slice(0, 3).join(' '))} sets them aside too.`
}

/** The block for the project's own file of exclusions, for the tests that it can leave out. */
function projectOffers(candidates: Candidate[], { verdict }: Finding): Offer[] {
  const tests = candidates.flatMap(({ test, subject: { quarantine } }) =>
    quarantine?.exclusion ? [{ test, exclusion: quarantine.exclusion }] : []
  )
  return (tests.length > 0 ? PROFILES : [])
    .map(profile => profile.exclusionOffer(tests))
    .map(offer => withNotes(offer, [offer.note, verdict === 'hang' && siblingsNote(tests.map(({ test }) => test))]))
}

/** Each tool's own filter, for the tests that no file of the project selects. */
function filterOffers(candidates: Candidate[], { verdict }: Finding): Offer[] {
  const rest = candidates.filter(({ subject: { quarantine } }) => !quarantine?.exclusion && !quarantine?.objection)
  return [...groupBy(rest, ({ subject }) => subject.harness)].flatMap(
    ([harness, ofTool]) => toolNamed(harness)?.commands?.exclude?.(testsOf(ofTool), verdict === 'hang') ?? []
  )
}

function knownIssueOffers(candidates: Candidate[], report: Report, isFirst: boolean): Offer[] {
  const terms = { ticket: NO_TICKET, expiry: usualExpiry(report.date) }
  const entries = candidates.flatMap(({ subject }) =>
    subject.quarantine?.failures.length ? [entryFor(subject, subject.quarantine.failures, report, terms)] : []
  )
  if (entries.length === 0) return []
  const title = `${isFirst ? 'Keep' : 'Or keep'} running it, excused in .github/flake-triage.yml`
  return [{ title, language: 'yaml', text: knownIssuesText(entries) }]
}

function objectionNotes(candidates: Candidate[]): string[] {
  const objections = unique(candidates.flatMap(({ subject }) => subject.quarantine?.objection ?? []))
  return objections.map(why => `No exclusion is offered, because ${why}.`)
}

/** Its reason, log and output are those of the first test that it names, which may not be the finding's first. */
function ticketOffer(finding: Finding, candidates: Candidate[]): Offer {
  const subjects = candidates.map(({ subject }) => subject)
  const [first] = subjects
  const { reason } = first?.details ? first : finding
  const { url, message, excerpt = message } = first?.details ?? finding
  const lines = [
    `[${finding.verdict}] ${list(testsOf(candidates), 2)}`,
    '',
    reason,
    `Jobs: ${list(unique(subjects.map(({ job }) => job)))}`,
    `Hosts: ${list(hostsOf(subjects), 8)}`
  ]
  const shown = excerpt
    .split('\n')
    .slice(0, 6)
    .map(line => `    ${line}`)
  return {
    title: 'A ticket',
    language: 'text',
    text: inert([...lines, ...(url ? [`Log: ${url}`] : []), '', ...shown].join('\n').trimEnd())
  }
}

/** Blocks to paste that set a finding's tests aside, or some of them, with the narrowest scope that covers their failures. */
export function quarantineOffers(finding: Finding, report: Report, subjects: Subject[] = finding.subjects): Offer[] {
  const candidates = (isOffered(finding) ? subjects : [])
    .filter(subject => !objectionInRun(subject, finding, report))
    .map(subject => ({ test: subject.test ?? '', subject, finding }))
  if (candidates.length === 0) return []
  const exclusions = [...projectOffers(candidates, finding), ...filterOffers(candidates, finding)]
  const notes = [...objectionNotes(candidates), testsOf(candidates).some(holdsIndex) && DRIFT_WARNING]
  return [
    ...exclusions,
    ...knownIssueOffers(candidates, report, exclusions.length === 0),
    ticketOffer(finding, candidates)
  ].map((offer, index) => (index === 0 ? withNotes(offer, [...notes, offer.note]) : offer))
}
