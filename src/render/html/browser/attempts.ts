import type { Report, Subject } from '../../../model/report.ts'
import { attemptsSentence, gridOf, RESULT_WORDS } from '../../attempts.ts'
import { code, el, link, sentence, type Child } from './dom.ts'
import { badge, RESULT_MARKS } from './marks.ts'

/** A test's results by host and attempt. Local files have no logs to link to, so a sentence is enough. */
export function attemptsOf({ job, executions }: Subject, report: Report): Child {
  if (report.run.id === 0) {
    const text = attemptsSentence(executions)
    return text && el('p', {}, sentence(text))
  }
  const grid = gridOf(executions, report)
  const head = grid.head.map(title => el('th', { scope: 'col' }, title))
  const rows = grid.rows.map(({ host, cells }) =>
    el('tr', {}, [
      el('th', { scope: 'row' }, code(host)),
      ...cells.map(cell =>
        el('td', {}, cell && badge(RESULT_MARKS[cell.result], link(RESULT_WORDS[cell.result], cell.url)))
      )
    ])
  )
  const table = el('table', { class: 'grid' }, [el('thead', {}, el('tr', {}, head)), el('tbody', {}, rows)])
  return el('figure', {}, [
    el('figcaption', { class: 'hint' }, job),
    el('div', { class: 'scroll', tabindex: '0', role: 'group', 'aria-label': 'Attempts by host' }, table)
  ])
}
