import { groupBy, unique } from '../../../model/collections.ts'
import type { Report, Subject } from '../../../model/report.ts'
import { RESULT_WORDS } from '../../details.ts'
import { code, el, link } from './dom.ts'
import { badge, RESULT_MARKS } from './marks.ts'

/** How one subject fared: hosts down, attempts across. */
export function grid({ job, executions: sightings }: Subject, { executions, run }: Report): HTMLElement {
  const attempts = unique(sightings.map(({ attempt }) => attempt))
  const head = ['Host', ...attempts.map(attempt => `Attempt ${attempt}`)].map(title =>
    el('th', { scope: 'col' }, title)
  )
  const rows = [...groupBy(sightings, ({ host }) => host)].map(([host, own]) => {
    const cells = attempts.map(attempt => {
      const one = own.find(sighting => sighting.attempt === attempt)
      const url = executions.find(({ id }) => id === one?.id)?.url ?? ''
      return el('td', {}, one && badge(RESULT_MARKS[one.result], link(RESULT_WORDS[one.result], url)))
    })
    return el('tr', {}, [el('th', { scope: 'row' }, code(host)), ...cells])
  })
  const whole = el('table', { class: 'grid' }, [el('thead', {}, el('tr', {}, head)), el('tbody', {}, rows)])
  return el('figure', {}, [
    run.id > 0 && el('figcaption', { class: 'hint' }, job),
    el('div', { class: 'scroll', tabindex: '0', role: 'group', 'aria-label': 'Attempts by host' }, whole)
  ])
}
