import { count, number } from '../../text/phrases.ts'
import type { Finding, Report } from '../../model/report.ts'
import { adviceOf, commandOf, quarantineOf } from '../advice.ts'
import { headline, headlineSentence } from '../headline.ts'
import { othersOf } from '../names.ts'
import { renderDocument } from './document.ts'
import { markExecutions } from './execution-states.ts'
import type { PageFinding, PageReport } from './page-data.ts'
import { sumOf } from '../../model/collections.ts'

/** These keep the page small enough for a phone. */
const MOST_FINDINGS = 2000
const MOST_SUBJECTS = 10_000

const subjectsIn = (findings: Finding[], mostEach = Infinity): number =>
  sumOf(findings, ({ subjects }) => Math.min(subjects.length, mostEach))

/** How many subjects each finding may keep. Only the largest findings lose any. */
function subjectsPerFinding(findings: Finding[]): number {
  let most = MOST_SUBJECTS
  while (subjectsIn(findings, most) > MOST_SUBJECTS) most = Math.floor(most * 0.9)
  return most
}

const pageFinding = (finding: Finding, report: Report, mostSubjects: number): PageFinding => ({
  ...finding,
  subjects: finding.subjects.slice(0, mostSubjects).map(subject => ({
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

function pageReport(report: Report): PageReport {
  const kept = report.findings.slice(0, MOST_FINDINGS)
  const mostSubjects = subjectsPerFinding(kept)
  const findings = kept.map(finding => pageFinding(finding, report, mostSubjects))
  const [shown, all] = [subjectsIn(findings), subjectsIn(report.findings)]
  const omitted = `This page holds and searches ${number(shown)} of ${count(all, 'failure')}. The JSON report has them all.`
  return {
    ...report,
    headline: headlineSentence(report),
    findings,
    executions: markExecutions(report),
    omitted: shown < all ? omitted : undefined
  }
}

/** One triage as a self-contained page. */
export const renderReportPage = (report: Report): string =>
  renderDocument(headline(report), { kind: 'report', report: pageReport(report) })
