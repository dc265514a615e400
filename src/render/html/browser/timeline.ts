import type { BarElement, Chart } from 'chart.js'
import { byText, groupBy } from '../../../model/collections.ts'
import { count, duration } from '../../../text/phrases.ts'
import type { JobNamer } from '../../names.ts'
import { onBusyClock, type Span } from './busy-time.ts'
import { colour } from './canvas.ts'
import { disclosuresIn } from './disclosure.ts'
import { code, hint, link } from './dom.ts'
import { STATES, type MarkedExecution } from '../execution-states.ts'
import { figure } from './figure.ts'
import type { Section } from './layout.ts'
import { badge, RESULT_MARKS } from './marks.ts'
import { rowY, type RowChart } from './row-chart.ts'
import { table } from './table.ts'

type Bar = MarkedExecution & Span
type Row = [job: string, bars: Bar[]]

const MOST_TICKS = 8
const TICK_STEPS_MS = [1, 5, 15, 30, 60, 300, 600, 1800, 3600, 7200, 21_600, 86_400].map(seconds => seconds * 1000)

const clockOf = ({ startedAt }: Bar): string => `${startedAt.slice(0, 16).replace('T', ' ')} UTC`

const rankOf = ([, bars]: Row): number => STATES.findIndex(state => bars.some(bar => bar.state === state))

function timeAxis(max: number): RowChart['axis'] {
  const step = TICK_STEPS_MS.find(ms => max / ms < MOST_TICKS) ?? max / MOST_TICKS
  const ticks = Array.from({ length: Math.floor(max / step) + 1 }, (_, index) => index * step)
  return { type: 'linear', min: 0, max, ticks, label: ms => (ms === 0 ? '0' : duration(ms)) }
}

/** Writes each bar's symbol on it, with its word where there is room. */
function markBars(chart: Chart, bars: Bar[]): void {
  const { ctx } = chart
  const elements = chart.getDatasetMeta(0).data as BarElement[]
  ctx.fillStyle = colour('card')
  ctx.textAlign = 'center'
  bars.forEach(({ state }, index) => {
    const { x, y, base } = elements[index]?.getProps(['x', 'y', 'base']) as Record<'x' | 'y' | 'base', number>
    const { symbol } = RESULT_MARKS[state]
    const worded = `${symbol} ${state}`
    ctx.fillText(ctx.measureText(worded).width + 6 < x - base ? worded : symbol, (x + base) / 2, y + 1)
  })
}

function chartOf(rows: Row[], jobName: JobNamer, shared: Pick<RowChart, 'axis' | 'guides'>): RowChart {
  const bars = rows.flatMap(([, jobBars], row) => jobBars.map(bar => ({ ...bar, row })))
  return {
    ...shared,
    type: 'bar',
    labels: rows.map(([job]) => jobName(job)),
    dataset: {
      data: bars.map(bar => ({
        x: [bar.fromMs, bar.toMs],
        y: rowY(bar.row),
        tip: [`Attempt ${bar.attempt}: ${bar.state}`, bar.host, `${duration(bar.durationMs)} from ${clockOf(bar)}`]
      })),
      backgroundColor: bars.map(({ state }) => colour(RESULT_MARKS[state].tone)),
      borderColor: colour('card'),
      ...{ barThickness: 18, minBarLength: 16, borderRadius: 4, borderWidth: 1, borderSkipped: false, grouped: false }
    },
    overlay: chart => markBars(chart, bars)
  }
}

const asTable = (bars: Bar[], jobName: JobNamer): HTMLElement =>
  table('Job runs', bars, [
    ['Job', ({ job, url }) => link(jobName(job), url)],
    ['Attempt', ({ attempt }) => String(attempt)],
    ['Result', ({ state }) => badge(RESULT_MARKS[state], state)],
    ['Host', ({ host }) => code(host)],
    ['Started', clockOf],
    ['Took', ({ durationMs }) => duration(durationMs)]
  ])

/** When each execution ran. A single job run, or local files with no times, have no timeline. */
export function timelineSection(executions: MarkedExecution[], jobName: JobNamer): Section | undefined {
  const bars = onBusyClock(executions)
  const endMs = bars.reduce((most, { toMs }) => Math.max(most, toMs), 0)
  if (endMs === 0 || bars.length < 2) return undefined
  const rows = [...groupBy(bars, ({ job }) => job)].sort((a, b) => rankOf(a) - rankOf(b) || byText(a[0], b[0]))
  const guides = [...groupBy(bars, ({ attempt }) => attempt)].map(([attempt, [first]]) => ({
    x: first.fromMs,
    label: `Attempt ${attempt}`
  }))
  const hangs = bars.filter(({ state }) => state === 'hang').length
  return {
    title: 'Timeline',
    body: [
      hint('One bar for each time a job ran, jobs with trouble first. Time in which no job ran is left out.'),
      figure({
        description: `Timeline of ${count(bars.length, 'job run')}, with ${count(hangs, 'hang')}. A table follows.`,
        noun: 'jobs',
        rows,
        textOf: ([job, jobBars]) => [job, ...jobBars.map(({ host }) => host)].join('\n'),
        chartOf: page => chartOf(page, jobName, { axis: timeAxis(endMs), guides }),
        legend: STATES.filter(state => bars.some(bar => bar.state === state)).map(state =>
          badge(RESULT_MARKS[state], state)
        )
      }),
      disclosuresIn('timeline')('as-table', 'The timeline as a table', () => [
        asTable(
          rows.flatMap(([, jobBars]) => jobBars),
          jobName
        )
      ])
    ]
  }
}
