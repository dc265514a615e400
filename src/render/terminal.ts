import { count } from '../model/phrases.ts'
import type { Finding, Outcome, Report } from '../model/report.ts'
import { gapSentences, remarksOf, RESULT_WORDS } from './details.ts'
import { headline, labelOf, nameOf, PARTS, scopeLine, stateOf } from './headline.ts'
import { inert, mapSentence, oneLine } from '../model/plain-text.ts'
import { quarantineOffers } from '../advice/quarantine.ts'
import { reproduceCommands } from '../advice/reproduce.ts'
import { items, section, type Paint, type Style } from './terminal-text.ts'

const COLOURS = {
  passed: 'green',
  excused: 'cyan',
  'rerun-needed': 'yellow',
  blocking: 'red'
} as const satisfies Record<Outcome, Style>
const FINDINGS = 30
const SUBJECTS = 5
const EXCERPT_LINES = 8

function renderFinding(finding: Finding, report: Report, paint: Paint): string[] {
  const sentence = (text: string): string => mapSentence(text, inert, quoted => paint('bold', oneLine(quoted)))
  const block = (text: string): string[] =>
    inert(text)
      .split('\n')
      .map(line => paint('dim', `│ ${line}`))
  const [first, ...others] = finding.subjects
  const attempts = first?.executions.map(
    ({ attempt, host, result }) =>
      `${attempt} ${RESULT_WORDS[result]}${host === 'unknown host' ? '' : ` on ${oneLine(host)}`}`
  )
  const [offer] = quarantineOffers(finding, report)
  const body = [
    sentence(finding.reason),
    ...remarksOf(finding).map(sentence),
    ...(first?.test === null || report.run.id === 0 ? [] : [`Job: ${oneLine(first?.job ?? '')}`]),
    `Attempts: ${attempts?.join(', ')}`,
    ...others.slice(0, SUBJECTS).map(subject => `Also: ${oneLine(nameOf(subject))}`),
    ...(others.length > SUBJECTS ? [`And ${count(others.length - SUBJECTS, 'other')}; --json lists them.`] : []),
    ...(finding.excerpt ? block(finding.excerpt.split('\n').slice(-EXCERPT_LINES).join('\n')) : []),
    `${paint('bold', 'Next:')} ${sentence(finding.nextStep)}`,
    ...reproduceCommands(finding).map(command => `$ ${inert(command)}`),
    ...(offer && finding.outcome !== 'passed'
      ? [`Quarantine. ${offer.title}:`, ...block(offer.text), ...(offer.note ? [offer.note] : [])]
      : [])
  ]
  const label = paint([COLOURS[finding.outcome], 'bold'], labelOf(finding))
  return [
    '',
    `  ${label}  ${first ? oneLine(nameOf(first)) : ''}  ${paint('dim', `(${stateOf(finding)})`)}`,
    ...body.map(line => `    ${line}`)
  ]
}

export function renderTerminal(report: Report, paint: Paint): string {
  const lines = [
    paint([COLOURS[report.outcome], 'bold'], headline(report)),
    paint('dim', scopeLine(report)),
    ...PARTS.flatMap(({ title, holds }) => {
      const findings = report.findings.filter(holds)
      const more =
        findings.length > FINDINGS
          ? ['', `  And ${count(findings.length - FINDINGS, 'more finding')}; --json lists them.`]
          : []
      return section(
        title,
        [...findings.slice(0, FINDINGS).flatMap(finding => renderFinding(finding, report, paint)), ...more],
        paint
      )
    }),
    ...section('Could not be read', items(gapSentences(report.gaps)), paint),
    ...section('Notes', items(report.notes), paint)
  ]
  return `${lines.join('\n')}\n`
}
