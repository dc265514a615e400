import { count, number } from '../../model/phrases.ts'
import type { Finding, Report } from '../../model/report.ts'
import { gapSentences } from '../details.ts'
import { findingTitle, headline, ICONS, labelOf, PARTS, scopeLine, shortJob, stateOf } from '../headline.ts'
import { findingDetails } from './finding.ts'
import { bullets, code, details, link, sentence, table } from './text.ts'

/** GitHub drops a job summary above 1 MiB whole; some room is left for notes on publishing. */
export const SUMMARY_BYTES = 1_000_000
/** For a check's summary and for a comment. */
export const BRIEF_BYTES = 64_000

const TABLE_ROWS = 15
const DETAILED = 50
const CLOSING_ITEMS = 12

export interface SummaryOptions {
  maxBytes: number
  /** Sentences on what the triage did, such as a re-run. */
  actions?: string[]
}

/** One column, and no unbroken word wider than a phone; the details have the whole name. */
function row(finding: Finding): string[] {
  const [first] = finding.subjects
  const icon = finding.outcome === 'passed' && finding.yours ? '⚠️' : ICONS[finding.outcome]
  const narrow = (name: string): string => code(name.replace(/(?<!\S)(\S{16})\S{4,}(\S{25})/g, '$1…$2'))
  const where = first?.test ? ` in ${code(shortJob(first.job))}` : ''
  return [
    `${icon} **${labelOf(finding)}**, ${stateOf(finding)}<br>${findingTitle(finding, narrow)}${finding.subjects.length > 1 ? '' : where}<br>${sentence(finding.reason)}`
  ]
}

function closing({ gaps, notes }: Report): string[] {
  const some = (items: string[]): string =>
    bullets([
      ...items.slice(0, CLOSING_ITEMS).map(sentence),
      ...(items.length > CLOSING_ITEMS ? ['More are in the JSON report.'] : [])
    ])
  return [
    ...(gaps.length > 0 ? [`### Could not be read\n\n${some(gapSentences(gaps))}`] : []),
    ...(notes.length > 0 ? [details(count(notes.length, 'note'), [some(notes)])] : [])
  ]
}

export const titleLine = (report: Report): string =>
  `${report.outcome === 'passed' && report.run.pendingJobs > 0 ? '⏳' : ICONS[report.outcome]} ${headline(report)}`

/** The page for the job summary, the check and the comment. To fit `maxBytes`, the least important goes first. */
export function renderSummary(report: Report, { maxBytes, actions = [] }: SummaryOptions): string {
  const { run, findings } = report
  const where = run.id > 0 ? `${link(`Run ${run.id}`, run.url)} · ` : ''
  const head = [`## ${titleLine(report)}`, where + scopeLine(report), ...actions.map(sentence)]
  if (findings.length === 0 && report.gaps.length + report.notes.length === 0)
    return `${[...head, 'No failure in any attempt, in what was read.'].slice(0, Math.max(3, head.length)).join('\n\n')}\n`
  const tail = closing(report)
  let room = maxBytes - Buffer.byteLength([...head, ...tail].join('\n\n')) - 500
  const fits = (block: string): boolean => (room -= Buffer.byteLength(block) + 20) >= 0
  const parts = PARTS.map(({ title, holds }) => {
    const members = findings.filter(holds)
    return {
      title,
      members,
      rows: members
        .slice(0, TABLE_ROWS)
        .map(row)
        .filter(cells => fits(cells.join('').replaceAll('|', '\\ \\|')))
    }
  })
  const tables = parts.flatMap(({ title, members, rows }) => {
    const more = members.length - rows.length
    return members.length === 0
      ? []
      : [table([title], rows), ...(more > 0 ? [`And ${count(more, 'more finding')}.`] : [])]
  })
  const shown = parts
    .flatMap(({ members }) => members)
    .slice(0, DETAILED)
    .map(finding => findingDetails(finding, report))
    .filter(fits)
  const rest = findings.length - shown.length
  const evidence = [
    ...(shown.length > 0 ? ['### Details', ...shown] : []),
    ...(rest > 0 ? [`Details of ${number(rest)} more are in the JSON report.`] : [])
  ]
  return `${[...head, ...tables, ...evidence, ...tail].join('\n\n')}\n`
}
