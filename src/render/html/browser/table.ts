import { el, type Child } from './dom.ts'
import { growingList } from './growing-list.ts'

export type Column<T> = [title: string, cell: (item: T) => Child | Child[]]

/** The first column names the row. On a phone each row becomes a card, whose cells show their `data-title`. */
export function table<T>(label: string, items: readonly T[], columns: Column<T>[]): HTMLElement {
  const head = columns.map(([title]) => el('th', { scope: 'col' }, title))
  const body = el('tbody', {})
  const row = (item: T): HTMLElement =>
    el(
      'tr',
      {},
      columns.map(([title, cell], index) =>
        index === 0
          ? el('th', { scope: 'row' }, cell(item))
          : el('td', { 'data-title': title }, el('div', {}, cell(item)))
      )
    )
  const whole = el('table', { class: 'rows', 'aria-label': label }, [el('thead', {}, el('tr', {}, head)), body])
  return growingList(label, body, items, row, whole)
}
