import { number } from '../../../text/phrases.ts'
import { button, el, searchBox } from './dom.ts'
import { kept } from './place.ts'
import { AXIS_PX, drawRowChart, ROW_PX, type RowChart } from './row-chart.ts'
import { wordsOf } from './search.ts'

/** A browser refuses a canvas that is tall enough for a thousand rows, and nobody could read it. */
const PAGE_ROWS = 15

export interface FigureSpec<Row> {
  /** What a screen reader says in place of the chart. */
  description: string
  /** What the rows are, in the plural. */
  noun: string
  rows: Row[]
  textOf: (row: Row) => string
  chartOf: (rows: Row[]) => RowChart
  legend: HTMLElement[]
}

/** A chart with its legend and, if it has many rows, a search box and pages. */
export function figure<Row>({ description, noun, rows, textOf, chartOf, legend }: FigureSpec<Row>): HTMLElement {
  const canvas = el('canvas', { role: 'img', 'aria-label': description })
  const frame = el('div', { class: 'chart' }, canvas)
  const query = searchBox(`Search ${noun}`)
  const status = el('span', { class: 'hint', role: 'status' })
  const [previous, next] = [
    button('Previous', () => show(start.get() - PAGE_ROWS)),
    button('Next', () => show(start.get() + PAGE_ROWS))
  ]
  let chart: { destroy: () => void } | undefined
  const start = kept<number>(`first of the ${rows.length} ${noun}`, 0)

  function show(from: number): void {
    const words = wordsOf(query.value)
    const found = rows.filter(row => words.every(word => textOf(row).toLowerCase().includes(word)))
    if (from < 0 || (from > 0 && from >= found.length)) return
    start.set(from)
    const page = found.slice(from, from + PAGE_ROWS)
    const range = page.length > 0 ? `${number(from + 1)} to ${number(from + page.length)}` : 'None'
    status.textContent = `${range} of ${number(found.length || rows.length)} ${noun}`
    // A disabled button would drop the keyboard's focus.
    previous.ariaDisabled = String(from === 0)
    next.ariaDisabled = String(from + PAGE_ROWS >= found.length)
    chart?.destroy()
    frame.hidden = page.length === 0
    frame.style.height = `${page.length * ROW_PX + AXIS_PX}px`
    chart = page.length > 0 ? drawRowChart(canvas, chartOf(page)) : undefined
  }

  query.addEventListener('input', () => show(0))
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => show(start.get()))
  // Paper is always light, and has another width.
  matchMedia('print').addEventListener('change', () => show(start.get()))
  // The chart needs its width, which is known only once the caller has added the figure to the page.
  queueMicrotask(() => show(start.get()))
  return el('figure', { class: 'card' }, [
    rows.length > PAGE_ROWS && el('div', { class: 'pager' }, [query, status, previous, next]),
    frame,
    el('figcaption', { class: 'chips' }, legend)
  ])
}
