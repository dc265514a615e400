import { unique } from '../model/collections.ts'
import { familyOf } from '../model/names.ts'
import { isoDay, list } from '../model/phrases.ts'
import type { ExecutionSummary, Finding, Report, Subject } from '../model/report.ts'
import { inert } from '../model/plain-text.ts'
import { PROFILES } from '../profiles/index.ts'
import type { Offer } from '../tools/commands.ts'
import { toolNamed } from '../tools/index.ts'

const QUARANTINED = ['hang', 'flaky', 'environment']
/** More tests than this with one cause are a fault to fix, not to hide. */
const MOST_TESTS = 25
const EXPIRY_MS = 30 * 86_400_000

const yamlText = (text: string): string => inert(JSON.stringify(text))

function knownIssueOffer(
  subjects: Subject[],
  { message, kind }: Finding,
  executions: Map<number, ExecutionSummary>,
  date: string
): Offer {
  // The start of the message, up to its first number, keeps the entry from excusing another failure of the test.
  const steady = kind === 'failure' ? /^[^\d]{8,80}/.exec(message)?.[0].trim() : undefined
  const entries = subjects.map(({ test, job, executions: [first] }) =>
    [
      `  - test: ${yamlText(test ?? '')}`,
      `    lane: ${yamlText(executions.get(first?.id ?? NaN)?.lane ?? job)}`,
      ...(steady ? [`    message: ${yamlText(steady)}`] : []),
      '    ticket: "link to the ticket"',
      `    expiry: ${isoDay(Date.parse(date) + EXPIRY_MS)}`
    ].join('\n')
  )
  return {
    title: 'Or keep running it, excused in .github/flake-triage.yml',
    language: 'yaml',
    text: ['known-issues:', ...unique(entries)].join('\n')
  }
}

function ticketOffer({ verdict, reason, hosts, url, excerpt }: Finding, subjects: Subject[], tests: string[]): Offer {
  const lines = [
    `[${verdict}] ${list(tests, 2)}`,
    '',
    reason,
    `Jobs: ${list(unique(subjects.map(({ job }) => job)))}`,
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

/** Ways to set a test aside, with the narrowest scope that covers its failures. Never for a regression or a slow runner. */
export function quarantineOffers(finding: Finding, report: Report): Offer[] {
  const subjects = finding.subjects.filter(({ test }) => test !== null)
  const tests = unique(subjects.map(({ test }) => test ?? ''))
  if (!QUARANTINED.includes(finding.verdict) || tests.length === 0 || tests.length > MOST_TESTS) return []
  const executions = new Map(report.executions.map(execution => [execution.id, execution]))
  const ofProject = PROFILES.flatMap(profile => profile.quarantineOffer(subjects, executions) ?? [])
  const testsOf = (harness: Subject['harness']): string[] =>
    unique(subjects.filter(subject => subject.harness === harness).map(({ test }) => test ?? ''))
  const filters =
    ofProject.length > 0
      ? ofProject
      : unique(subjects.map(({ harness }) => harness)).flatMap(
          harness => toolNamed(harness)?.commands?.exclude?.(testsOf(harness), finding.verdict === 'hang') ?? []
        )
  const drifts = tests.some(test => familyOf(test) !== test && /\/\d+(?:$|\.)|_id_\d+$|\[[a-z_]*\d+\]$/.test(test))
  const warning = 'The name holds an index, which will drift to another case when parameters are added or removed.'
  const offers = [
    ...filters,
    knownIssueOffer(subjects, finding, executions, report.date),
    ticketOffer(finding, subjects, tests)
  ]
  return offers.map((offer, index) =>
    drifts && index === 0 ? { ...offer, note: `${warning} ${offer.note ?? ''}`.trim() } : offer
  )
}
