import { count } from '../../../text/phrases.ts'
import { colour } from './canvas.ts'
import { figure } from './figure.ts'
import { badge, RESULT_MARKS, type Mark } from './marks.ts'
import { rowY, type RowChart } from './row-chart.ts'

export interface PaceRow {
  /** The host, with the pace that it is ranked by. */
  label: string
  dots: { pace: number; slow: boolean; tip: string[] }[]
}

const USUAL: Mark = { tone: 'calm', symbol: '●' }
/** A pace is rounded, and a logarithmic axis has no place for 0. */
const LEAST_PACE = 1 / 64

export const times = (pace: number): string => `${Number(pace.toFixed(2))}×`

/** Each tick doubles the last, so that half and twice the usual time are equally far from it. */
function paceAxis(rows: PaceRow[]): RowChart['axis'] {
  const powers = rows.flatMap(({ dots }) => dots.map(({ pace }) => Math.log2(Math.max(LEAST_PACE, pace))))
  const least = Math.floor(powers.reduce((a, b) => Math.min(a, b - 0.1), -1))
  const most = Math.ceil(powers.reduce((a, b) => Math.max(a, b + 0.1), 2))
  const ticks = Array.from({ length: most - least + 1 }, (_, index) => 2 ** (least + index))
  return { type: 'logarithmic', min: 2 ** least, max: 2 ** most, ticks, label: times }
}

function chartOf(rows: PaceRow[], axis: RowChart['axis']): RowChart {
  const dots = rows.flatMap((row, index) => row.dots.map(dot => ({ ...dot, y: rowY(index) })))
  return {
    type: 'scatter',
    axis,
    labels: rows.map(({ label }) => label),
    guides: [{ x: 1, label: 'usual time' }],
    dataset: {
      data: dots.map(({ pace, y, tip }) => ({ x: Math.max(LEAST_PACE, pace), y, tip })),
      pointStyle: dots.map(({ slow }) => (slow ? 'rectRot' : 'circle')),
      pointRadius: dots.map(({ slow }) => (slow ? 9 : 6)),
      backgroundColor: dots.map(({ slow }) => colour((slow ? RESULT_MARKS.slow : USUAL).tone)),
      ...{ borderColor: colour('card'), pointHoverRadius: 9, pointHitRadius: 8 }
    }
  }
}

/** A chart with a row per host, in the order given, and the pace on the x axis. */
export function paceFigure(rows: PaceRow[], words: { usual: string; slow: string }): HTMLElement {
  const axis = paceAxis(rows)
  const slow = rows.filter(({ dots }) => dots.some(dot => dot.slow)).length
  return figure({
    description: `Speed of ${count(rows.length, 'host')}, ${slow} of them slow. A table follows.`,
    noun: 'hosts',
    rows,
    textOf: ({ label }) => label,
    chartOf: page => chartOf(page, axis),
    legend: [badge(USUAL, words.usual), ...(slow > 0 ? [badge(RESULT_MARKS.slow, words.slow)] : [])]
  })
}
