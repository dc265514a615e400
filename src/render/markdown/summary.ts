import { count } from '../../text/phrases.ts'
import type { Finding, Report } from '../../model/report.ts'
import { gapSentences } from '../details.ts'
import { headlineSentence, scopeLine } from '../headline.ts'
import { PARTS } from '../labels.ts'
import { nameOf } from '../names.ts'
import { collapsedFinding, ICONS, openFinding, type Page } from './finding.ts'
import { bullets, details, link, sentence } from './text.ts'

/** GitHub drops a job summary above 1 MiB whole; some room is left for notes on publishing. */
export const SUMMARY_BYTES = 1_000_000
/** For a check's summary and for a comment. */
export const BRIEF_BYTES = 64_000

/** These two limits hold for each part. */
const OPEN_FINDINGS = 5
const LISTED_FINDINGS = 25
const CLOSING_ITEMS = 12
/** Room for the parts' headings and the lines that count what is left out. */
const RESERVED_BYTES = 500

export interface SummaryOptions {
  maxBytes: number
  /** Sentences on what the triage did, such as a re-run. */
  actions?: string[]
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

/** The headline with its icon, in Markdown. */
export function titleLine(report: Report): string {
  const icon = report.outcome === 'passed' && report.run.pendingJobs > 0 ? '⏳' : ICONS[report.outcome]
  return `${icon} ${sentence(headlineSentence(report))}`
}

/** Renders the findings that fit in `room` bytes. All get their essentials first, and then their evidence, worst first. */
function fitFindings(parts: Finding[][], report: Report, room: number): Map<Finding, string> {
  const listed = parts.flatMap(findings =>
    findings.slice(0, LISTED_FINDINGS).map((finding, rank) => {
      const matters = finding.yours || finding.outcome !== 'passed'
      return { finding, render: matters && rank < OPEN_FINDINGS ? openFinding : collapsedFinding }
    })
  )
  const titles = listed.flatMap(({ finding }) => finding.subjects.slice(0, 1).map(first => nameOf(first, report)))
  const page: Page = { report, titles }
  const blocks = new Map<Finding, string>()
  const sizeOf = (block?: string): number => (block ? Buffer.byteLength(block) + 10 : 0)
  for (const withEvidence of [false, true])
    for (const { finding, render } of listed) {
      const block = render(finding, page, withEvidence)
      const growth = sizeOf(block) - sizeOf(blocks.get(finding))
      if (growth > room) continue
      room -= growth
      blocks.set(finding, block)
    }
  return blocks
}

/** The Markdown for the job summary, the check and the comment. To fit `maxBytes`, the least important is dropped. */
export function renderSummary(report: Report, { maxBytes, actions = [] }: SummaryOptions): string {
  const { run, findings, gaps, notes } = report
  const head = [`## ${titleLine(report)}`, ...actions.map(sentence)]
  if (findings.length + gaps.length + notes.length + actions.length === 0)
    head.push('No failure in any attempt, in what was read.')
  const scope = (run.id > 0 ? `${link(`Run ${run.id}`, run.url)} · ` : '') + sentence(scopeLine(report))
  const tail = [...closing(report), `<sub>${scope}</sub>`]
  const room = maxBytes - Buffer.byteLength([...head, ...tail].join('\n\n')) - RESERVED_BYTES
  const parts = PARTS.map(({ holds }) => findings.filter(holds))
  const blocks = fitFindings(parts, report, room)
  const body = parts.flatMap((members, index) => {
    if (members.length === 0) return []
    const shown = members.slice(0, LISTED_FINDINGS).flatMap(finding => blocks.get(finding) ?? [])
    const more = members.length - shown.length
    return [
      `### ${PARTS[index]?.title}`,
      // A rule sets each open finding apart from the one before it.
      ...shown.flatMap((block, rank) =>
        rank > 0 && !shown[rank - 1]?.startsWith('<details>') ? ['---', block] : block
      ),
      ...(more > 0 ? [`And ${count(more, 'more finding')}. The JSON report has them all.`] : [])
    ]
  })
  return `${[...head, ...body, ...tail].join('\n\n')}\n`
}
