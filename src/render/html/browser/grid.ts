import type { Report, Subject } from '../../../model/report.ts'
import { gridOf, RESULT_WORDS } from '../../details.ts'
import { code, el, link } from './dom.ts'
import { badge, RESULT_MARKS } from './marks.ts'

export function grid({ job, executions }: Subject, report: Report): HTMLElement {
  const shape = gridOf(executions, report)
  const head = shape.head.map(title => el('th', { scope: 'col' }, title))
  const rows = shape.rows.map(({ host, cells }) =>
    el('tr', {}, [
      el('th', { scope: 'row' }, code(host)),
      ...cells.map(cell =>
        el('td', {}, cell && badge(RESULT_MARKS[cell.result], link(RESULT_WORDS[cell.result], cell.url)))
      )
    ])
  )
  const whole = el('table', { class: 'grid' }, [el('thead', {}, el('tr', {}, head)), el('tbody', {}, rows)])
  return el('figure', {}, [
    report.run.id > 0 && el('figcaption', { class: 'hint' }, job),
    el('div', { class: 'scroll', tabindex: '0', role: 'group', 'aria-label': 'Attempts by host' }, whole)
  ])
}
