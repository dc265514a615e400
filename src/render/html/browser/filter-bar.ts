import { groupBy } from '../../../model/collections.ts'
import { number } from '../../../text/phrases.ts'
import type { Finding } from '../../../model/report.ts'
import { button, el, searchBox } from './dom.ts'
import { kept } from './place.ts'
import { wordsOf, type Filter } from './search.ts'

const STILL_FAILING = 'still failing'

function chip(value: string, total: number): { box: HTMLInputElement; label: HTMLElement } {
  // Without `autocomplete`, a browser ticks the box again after Back and fires no event.
  const box = el('input', { type: 'checkbox', value, autocomplete: 'off' })
  const isTicked = kept<boolean>(`only ${value}`, false)
  box.checked = isTicked.get()
  box.addEventListener('input', () => isTicked.set(box.checked))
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

  function update(): void {
    const ticked = chips.filter(({ box }) => box.checked).map(({ box }) => box.value)
    toggle.textContent = ticked.length > 0 ? `Filter (${ticked.length})` : 'Filter'
    apply({
      words: wordsOf(query.value),
      verdicts: ticked.filter(value => value !== STILL_FAILING),
      stillFailing: ticked.includes(STILL_FAILING)
    })
  }

  toggle.ariaExpanded = String(chips.some(({ box }) => box.checked))
  bar.addEventListener('input', update)
  update()
  return bar
}
