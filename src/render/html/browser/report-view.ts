import type { Report } from '../../../model/report.ts'
import { headline, scopeLine } from '../../headline.ts'
import { code, el, glyph, hint, link } from './dom.ts'
import { markExecutions } from './execution-states.ts'
import { findingsSection } from './findings.ts'
import { closingSections, layout } from './layout.ts'
import { OUTCOME_MARKS } from './marks.ts'
import { paceSection } from './pace.ts'
import { timelineSection } from './timeline.ts'
import { trendsSection } from './trends.ts'

function header(report: Report): HTMLElement {
  const { run, outcome, date } = report
  const { tone, symbol } = OUTCOME_MARKS[outcome]
  const origin =
    run.id > 0
      ? [`${run.repository} · ${run.workflow} · `, link(`run ${run.id}`, run.url), ' · ', code(run.sha.slice(0, 7))]
      : ['Local files']
  return el('header', { class: tone }, [
    hint([...origin, ` · triaged ${date}`]),
    el('h1', {}, [glyph(symbol), headline(report)]),
    hint(scopeLine(report))
  ])
}

export function reportView(report: Report): HTMLElement {
  const executions = markExecutions(report)
  return layout(header(report), [
    findingsSection(report),
    timelineSection(executions),
    paceSection(executions),
    trendsSection(report),
    ...closingSections(report.gaps, report.notes)
  ])
}
