import { count } from '../text/phrases.ts'
import { plainSentence } from '../text/plain-text.ts'
import type { Report } from '../model/report.ts'
import { gapSentences } from './details.ts'
import { headline, scopeLine } from './headline.ts'
import { PARTS } from './labels.ts'
import { OUTCOME_COLOURS, renderFinding } from './terminal-finding.ts'
import { items, section, type Paint } from './terminal-text.ts'

const MOST_FINDINGS = 30
/** Further findings leave out their output and commands. */
const FULL_FINDINGS = 5
/** Output longer than this scrolls the headline out of sight, so it is repeated at the end. */
const SCREEN_LINES = 40

export function renderTerminal(report: Report, paint: Paint): string {
  const title = paint([OUTCOME_COLOURS[report.outcome], 'bold'], headline(report))
  const parts = PARTS.flatMap(({ title, holds }) => {
    const findings = report.findings.filter(holds)
    const shown = findings
      .slice(0, MOST_FINDINGS)
      .flatMap((finding, index) =>
        renderFinding(finding, report, { paint, full: index < FULL_FINDINGS, previous: findings[index - 1] })
      )
    const more = findings.length - MOST_FINDINGS
    const rest = more > 0 ? ['', `  And ${count(more, 'more finding')}; --json lists them.`] : []
    return section(title, [...shown, ...rest], paint)
  })
  const lines = [
    title,
    paint('dim', plainSentence(scopeLine(report))),
    ...parts,
    ...section('Could not be read', items(gapSentences(report.gaps)), paint),
    ...section('Notes', items(report.notes), paint)
  ]
  return `${[...lines, ...(lines.length > SCREEN_LINES ? ['', title] : [])].join('\n')}\n`
}
