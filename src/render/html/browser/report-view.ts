import { scopeLine } from '../../headline.ts'
import { jobNamerOf } from '../../names.ts'
import type { PageReport } from '../page-data.ts'
import { code, el, glyph, hint, link, sentence } from './dom.ts'
import { findingsView } from './findings.ts'
import { gapsSection, layout, notesSection } from './layout.ts'
import { OUTCOME_MARKS } from './marks.ts'
import { paceSection } from './pace.ts'
import { timelineSection } from './timeline.ts'
import { trendsSection } from './trends.ts'

function header({ run, outcome, headline }: PageReport): HTMLElement {
  const { tone, symbol } = OUTCOME_MARKS[outcome === 'passed' && run.pendingJobs > 0 ? 'excused' : outcome]
  return el('header', { class: tone }, [
    el('h1', {}, [glyph(symbol), el('span', {}, sentence(headline))]),
    run.id > 0 &&
      hint([`${run.repository} · `, link(run.workflow || 'The run', run.url), ' · ', code(run.sha.slice(0, 7))])
  ])
}

export function reportView(report: PageReport): HTMLElement {
  const jobName = jobNamerOf(report)
  const scope = hint([...sentence(scopeLine(report)), ` · triaged ${report.date}`])
  return layout(
    [header(report), el('div', { id: 'findings' }, findingsView(report)), scope],
    [
      gapsSection(report.gaps),
      timelineSection(report.executions, jobName),
      paceSection(report.executions, jobName),
      trendsSection(report),
      notesSection(report.notes)
    ]
  )
}
