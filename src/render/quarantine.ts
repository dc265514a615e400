import { unique } from '../model/collections.ts'
import { familyOf } from '../model/names.ts'
import { isoDay, list } from '../model/phrases.ts'
import type { ExecutionSummary, Finding, Report, Subject } from '../model/report.ts'
import { inert, oneLine, regexOf, shellWord } from './plain-text.ts'
import { catch2Pattern, ctestPattern, gtestPattern, litPath } from './reproduce.ts'

/** A block to paste. */
export interface Offer {
  title: string
  language: string
  text: string
  note?: string
}

const QUARANTINED = ['hang', 'flaky', 'environment']
/** More tests than this with one cause are a fault to fix, not to hide. */
const MOST_TESTS = 25
const EXPIRY_MS = 30 * 86_400_000
const CATEGORIES = 'quick, standard, comprehensive, full'

const yamlText = (text: string): string => JSON.stringify(oneLine(text))

/** ROCm's runner picks a label by the GPU family of the job, never by the architecture of the host. */
function rocmKey({ job, gpuLabel, traits }: ExecutionSummary): { family: string; os: string } | undefined {
  const family = gpuLabel?.replace('ex_gpu_', '') ?? /\bgfx[\da-f]+X?/.exec(job)?.[0]
  const os = traits.os ?? /windows|linux/i.exec(job)?.[0].toLowerCase()
  return family ? { family, os: os === 'windows' || os === 'linux' ? `_${os}` : '' } : undefined
}

function rocmOffer(subjects: Subject[], executions: Map<number, ExecutionSummary>): Offer | undefined {
  const families = new Map<string, { systems: Set<string>; patterns: Set<string> }>()
  for (const subject of subjects) {
    const failed = executions.get(
      subject.executions.findLast(({ result }) => result === 'failed' || result === 'retried')?.id ?? NaN
    )
    const key = failed && subject.harness === 'gtest' && subject.entry?.endsWith('_suite') ? rocmKey(failed) : undefined
    if (!key) return undefined
    const own = families.get(key.family) ?? { systems: new Set(), patterns: new Set() }
    own.systems.add(key.os)
    own.patterns.add(gtestPattern(subject.test ?? '').replaceAll('?', '*'))
    families.set(key.family, own)
  }
  const blocks = [...families].flatMap(([family, { systems, patterns }]) => [
    `  exclude_gpu_${family}${systems.size === 1 ? [...systems].join('') : ''}:`,
    '    test_patterns:',
    ...[...patterns].map(pattern => `      - "${pattern}"`),
    `    labels: [${CATEGORIES}, ex_gpu_${family}]`
  ])
  return {
    title: "In the project's test_categories.yaml",
    language: 'yaml',
    text: ['exclude_gpu:', ...blocks].join('\n'),
    note: 'Merge it into keys that exist, since a repeated key replaces the first, and list every category that the file defines. The file is read at configure time, so it takes a new build, not a re-run.'
  }
}

function toolOffer({ verdict }: Finding, harness: Subject['harness'], tests: string[]): Offer | undefined {
  const offer = (title: string, text: string, note?: string): Offer => ({ title, language: 'sh', text, note })
  switch (harness) {
    case 'gtest':
      return offer('As a GoogleTest filter', `--gtest_filter=${shellWord(`-${tests.map(gtestPattern).join(':')}`)}`)
    case 'ctest':
      return offer('As a ctest exclusion', `ctest -E ${shellWord(ctestPattern(tests))}`)
    case 'pytest':
      return offer(
        'As pytest options',
        tests.map(test => `--deselect ${shellWord(test)}`).join(' '),
        'pytest deselects every test whose id starts with this text.'
      )
    case 'catch2':
      return offer('As a Catch2 test spec', tests.map(test => shellWord(`~${catch2Pattern(test)}`)).join(' '))
    case 'lit': {
      const skip = `LIT_FILTER_OUT=${shellWord(tests.map(test => `${regexOf(litPath(test))}$`).join('|'))}`
      const xfail = `LIT_XFAIL=${shellWord(tests.map(litPath).join(';'))}`
      if (verdict === 'hang') return offer("In lit's environment", skip)
      return offer(
        "In lit's environment, one of",
        `${xfail}\n${skip}`,
        'With LIT_XFAIL a pass counts as a failure, so it fits only hosts where the test always fails.'
      )
    }
    default:
      return undefined
  }
}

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
  const rocm = rocmOffer(subjects, executions)
  const testsOf = (harness: Subject['harness']): string[] =>
    unique(subjects.filter(one => one.harness === harness).map(({ test }) => test ?? ''))
  const filters = rocm
    ? [rocm]
    : unique(subjects.map(({ harness }) => harness)).flatMap(
        harness => toolOffer(finding, harness, testsOf(harness)) ?? []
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
