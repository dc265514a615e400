import { count, number } from '../../../text/phrases.ts'
import { PARTS } from '../../labels.ts'
import type { PageReport } from '../page-data.ts'
import { el, hint, type Child } from './dom.ts'
import { filterBar } from './filter-bar.ts'
import { findingCard } from './finding.ts'
import { growingList } from './growing-list.ts'
import { NO_FILTER, search, type Filter, type Match } from './search.ts'

const parts = (matches: Match[], report: PageReport): HTMLElement[] =>
  PARTS.flatMap(({ title, holds }) => {
    const members = matches.filter(({ finding }) => holds(finding))
    if (members.length === 0) return []
    const cards = growingList(title, el('div', { class: 'cards' }), members, match => findingCard(match, report))
    return el('section', { 'aria-label': title }, [el('h2', {}, title), cards])
  })

/** The findings under their two headings, with a search box if there is more than a single failure. */
export function findingsView(report: PageReport): Child[] {
  const { findings, omitted } = report
  if (findings.length === 0) return [hint('No failure in any attempt, in what was read.')]
  const status = el('p', { class: 'hint', role: 'status' })
  const results = el('div', {})
  function show(filter: Filter): void {
    const matches = search(findings, filter)
    const filtered = filter.words.length + filter.verdicts.length > 0 || filter.stillFailing
    status.textContent = filtered ? `${number(matches.length)} of ${count(findings.length, 'finding')}` : ''
    results.replaceChildren(...parts(matches, report))
  }
  if (findings.length > 1 || findings[0]?.subjectCount !== 1)
    return [filterBar(findings, show), status, omitted && hint(omitted), results]
  show(NO_FILTER)
  return [results]
}
