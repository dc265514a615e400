import { groupBy } from '../../../model/collections.ts'
import { number } from '../../../model/phrases.ts'
import type { Finding } from '../../../model/report.ts'
import { el, searchBox } from './dom.ts'
import { wordsOf, type Filter } from './search.ts'

function chip(value: string, total: number): { box: HTMLInputElement; label: HTMLElement } {
  const box = el('input', { type: 'checkbox', value })
  return {
    box,
    label: el('label', { class: 'chip' }, [box, `${value} `, el('span', { class: 'hint' }, number(total))])
  }
}

/** The search box and the filters. It calls `apply` at once, and on each change. */
export function filterBar(findings: Finding[], apply: (filter: Filter) => void): HTMLElement {
  const query = searchBox('Search tests, jobs, hosts, errors')
  const failing = chip('still failing', findings.filter(({ outcome }) => outcome !== 'passed').length)
  const verdicts = [...groupBy(findings, ({ verdict }) => verdict)].map(([verdict, group]) =>
    chip(verdict, group.length)
  )
  const chips = [failing, ...verdicts].map(({ label }) => label)
  const bar = el('div', { class: 'filters', role: 'search' }, [
    query,
    el('div', { class: 'chips', role: 'group', 'aria-label': 'Show only' }, chips)
  ])
  const update = (): void =>
    apply({
      words: wordsOf(query.value),
      verdicts: verdicts.filter(({ box }) => box.checked).map(({ box }) => box.value),
      stillFailing: failing.box.checked
    })
  bar.addEventListener('input', update)
  update()
  return bar
}
