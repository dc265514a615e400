import { groupBy } from '../../../model/collections.ts'
import { number } from '../../../text/phrases.ts'
import type { Finding } from '../../../model/report.ts'
import { button, el, searchBox } from './dom.ts'
import { wordsOf, type Filter } from './search.ts'

/** What the reader chose. It is kept in the browser's history, so that Back and Reload bring it back. */
interface Choice {
  query: string
  ticked: string[]
}

const STILL_FAILING = 'still failing'

function chip(value: string, total: number): { box: HTMLInputElement; label: HTMLElement } {
  // Without `autocomplete`, a browser ticks the box again after Back and fires no event.
  const box = el('input', { type: 'checkbox', value, autocomplete: 'off' })
  const label = el('label', { class: 'chip' }, [box, `${value} `, el('span', { class: 'hint' }, number(total))])
  return { box, label }
}

/** The search box and the filters. It calls `apply` at once, and on each change. */
export function filterBar(findings: Finding[], apply: (filter: Filter) => void): HTMLElement {
  const query = searchBox('Search tests, jobs, errors')
  const chips = [
    chip(STILL_FAILING, findings.filter(({ outcome }) => outcome !== 'passed').length),
    ...[...groupBy(findings, ({ verdict }) => verdict)].map(([verdict, group]) => chip(verdict, group.length))
  ]
  const labels = chips.map(({ label }) => label)
  // Only narrow screens show this button. Wide ones have room for the filters themselves.
  const toggle = button('Filter', () => (toggle.ariaExpanded = String(toggle.ariaExpanded !== 'true')))
  const bar = el('div', { class: 'filters', role: 'search' }, [
    query,
    toggle,
    el('div', { class: 'chips', role: 'group', 'aria-label': 'Show only' }, labels)
  ])

  const choice = (): Choice => ({
    query: query.value,
    ticked: chips.filter(({ box }) => box.checked).map(({ box }) => box.value)
  })
  function update(): void {
    const { ticked } = choice()
    toggle.textContent = ticked.length > 0 ? `Filter (${ticked.length})` : 'Filter'
    apply({
      words: wordsOf(query.value),
      verdicts: ticked.filter(value => value !== STILL_FAILING),
      stillFailing: ticked.includes(STILL_FAILING)
    })
  }
  const remember = (): void => history.replaceState(choice(), '')

  const saved = history.state as Choice | null
  query.value = saved?.query ?? ''
  for (const { box } of chips) box.checked = saved?.ticked.includes(box.value) ?? false
  toggle.ariaExpanded = String(choice().ticked.length > 0)
  bar.addEventListener('input', update)
  bar.addEventListener('change', remember)
  addEventListener('hashchange', remember)
  update()
  return bar
}
