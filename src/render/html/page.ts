import { count, number } from '../../text/phrases.ts'
import type { Finding, Report, Subject } from '../../model/report.ts'
import { adviceOf, commandOf, quarantineOf } from '../advice.ts'
import { headline, headlineSentence } from '../headline.ts'
import { othersOf } from '../names.ts'
import { renderDocument } from './document.ts'
import { markExecutions } from './execution-states.ts'
import type { PageFinding, PageReport } from './page-data.ts'
import { sumOf } from '../../model/collections.ts'

/** This keeps the page small enough for a phone, as does leaving out the subjects that the report has no details of. */
const MOST_FINDINGS = 2000

const subjectsIn = (findings: Finding[]): number => sumOf(findings, ({ subjects }) => subjects.length)

/** Tests that one step only mentions share all that is known of that step. */
const isDescribed = ({ details, isOnlyMentioned }: Subject, index: number): boolean =>
  index === 0 || details !== undefined || isOnlyMentioned === true

const pageFinding = (finding: Finding, report: Report): PageFinding => ({
  ...finding,
  subjects: finding.subjects.filter(isDescribed).map(subject => ({
    ...subject,
    command: commandOf(subject, finding),
    shortCommand: undefined,
    quarantine: undefined,
    offers: subject.quarantine && finding.subjects.length > 1 ? quarantineOf(subject, finding, report) : undefined
  })),
  subjectCount: finding.subjects.length,
  others: othersOf(finding),
  advice: adviceOf(finding, report)
})

function omittedOf(findings: Finding[], report: Report): string {
  const [shown, all] = [subjectsIn(findings), subjectsIn(report.findings)]
  const withoutOutput = findings
    .flatMap(({ subjects }) => subjects)
    .filter(({ details }) => details && details.excerpt === undefined).length
  const sentences = [
    shown < all &&
      `This page holds and searches ${number(shown)} of ${count(all, 'failure')}. The JSON report lists them all.`,
    withoutOutput > 0 && `For ${count(withoutOutput, 'failure')}, the page has the message and not the output.`
  ]
  return sentences.filter(Boolean).join(' ')
}

function pageReport(report: Report): PageReport {
  const findings = report.findings.slice(0, MOST_FINDINGS).map(finding => pageFinding(finding, report))
  return {
    ...report,
    headline: headlineSentence(report),
    findings,
    executions: markExecutions(report),
    omitted: omittedOf(findings, report)
  }
}

/** One triage as a self-contained page. */
export const renderReportPage = (report: Report): string =>
  renderDocument(headline(report), { kind: 'report', report: pageReport(report) })
