import { groupBy, unique } from '../../model/collections.ts'
import { familyOf } from '../../text/names.ts'
import { list } from '../../text/phrases.ts'
import { inert } from '../../text/plain-text.ts'
import type { Candidate } from '../../model/quarantine-list.ts'
import type { Finding, Report, Verdict } from '../../model/report.ts'
import { PROFILES } from '../../read/profiles/index.ts'
import type { Offer } from '../../read/tools/commands.ts'
import { toolNamed } from '../../read/tools/index.ts'
import { newEntries, NO_TICKET, usualExpiry } from './known-issues.ts'
import { chooseTests, QUARANTINED } from './quarantine-choice.ts'

/** Whether to quarantine a failure that follows the hardware is for a person to decide, so only offers cover it. */
const OFFERED: Verdict[] = [...QUARANTINED, 'environment']
const DRIFT_WARNING = 'The name holds an index, which will drift to another case when parameters are added or removed.'

const testsOf = (candidates: Candidate[]): string[] => unique(candidates.map(({ test }) => test))

const holdsIndex = (test: string): boolean =>
  familyOf(test) !== test && /\/\d+(?:$|\.)|_id_\d+$|\[[a-z_]*\d+\]$/.test(test)

/** The block for the project's quarantine file if a profile knows one, or else each tool's filter. */
function filterOffers(candidates: Candidate[], { verdict }: Finding): Offer[] {
  const ofProject = PROFILES.flatMap(profile => profile.quarantineOffer(candidates) ?? [])
  if (ofProject.length > 0) return ofProject
  return [...groupBy(candidates, ({ subject }) => subject.harness)].flatMap(
    ([harness, ofTool]) => toolNamed(harness)?.commands?.exclude?.(testsOf(ofTool), verdict === 'hang') ?? []
  )
}

function knownIssueOffer(candidates: Candidate[], report: Report): Offer {
  const entries = newEntries(candidates, report, [], { ticket: NO_TICKET, expiry: usualExpiry(report.date) })
  const lines = entries.flatMap(entry =>
    Object.entries(entry).map(
      ([key, value], index) => `  ${index === 0 ? '-' : ' '} ${key}: ${inert(JSON.stringify(value))}`
    )
  )
  return {
    title: 'Or keep running it, excused in .github/flake-triage.yml',
    language: 'yaml',
    text: ['known-issues:', ...lines].join('\n')
  }
}

function ticketOffer({ verdict, reason, hosts, url, excerpt }: Finding, candidates: Candidate[]): Offer {
  const lines = [
    `[${verdict}] ${list(testsOf(candidates), 2)}`,
    '',
    reason,
    `Jobs: ${list(unique(candidates.map(({ subject }) => subject.job)))}`,
    `Hosts: ${list(hosts, 8)}`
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

/** Blocks to paste that set a finding's tests aside, with the narrowest scope that covers their failures. */
export function quarantineOffers(finding: Finding, report: Report): Offer[] {
  const { candidates } = chooseTests(OFFERED.includes(finding.verdict) ? [finding] : [], report)
  if (candidates.length === 0) return []
  const offers = [
    ...filterOffers(candidates, finding),
    knownIssueOffer(candidates, report),
    ticketOffer(finding, candidates)
  ]
  const drifts = testsOf(candidates).some(holdsIndex)
  return offers.map((offer, index) =>
    drifts && index === 0 ? { ...offer, note: `${DRIFT_WARNING} ${offer.note ?? ''}`.trim() } : offer
  )
}
