import { count, number } from '../../../model/phrases.ts'
import type { Report } from '../../../model/report.ts'
import { PARTS } from '../../headline.ts'
import { el, hint } from './dom.ts'
import { filterBar } from './filter-bar.ts'
import { findingCard } from './finding.ts'
import { growingList } from './growing-list.ts'
import type { Section } from './layout.ts'
import { search, type Match } from './search.ts'

const parts = (matches: Match[], report: Report): HTMLElement[] =>
  PARTS.flatMap(({ title, holds }) => {
    const group = matches.filter(({ finding }) => holds(finding))
    if (group.length === 0) return []
    const cards = growingList(el('div', { class: 'cards' }), group, match => findingCard(match, report))
    return el('section', { 'aria-label': title }, [el('h3', {}, title), cards])
  })

export function findingsSection(report: Report): Section {
  const { findings } = report
  const title = 'Findings'
  if (findings.length === 0) return { title, body: [hint('No failure in any attempt, in what was read.')] }
  const status = el('p', { class: 'hint', role: 'status' })
  const results = el('div', {})
  const bar = filterBar(findings, filter => {
    const matches = search(findings, filter)
    const all = count(findings.length, 'finding')
    status.textContent = matches.length === findings.length ? all : `${number(matches.length)} of ${all}`
    results.replaceChildren(...parts(matches, report))
  })
  return { title, body: [bar, status, results] }
}
