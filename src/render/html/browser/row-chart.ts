import {
  BarController,
  BarElement,
  Chart,
  LinearScale,
  LogarithmicScale,
  PointElement,
  ScatterController,
  Tooltip,
  type ChartDataset,
  type Plugin
} from 'chart.js'
import { oneLine } from '../../../text/plain-text.ts'
import { colour, fitText, FONT } from './canvas.ts'

Chart.register(BarController, BarElement, ScatterController, PointElement, LinearScale, LogarithmicScale, Tooltip)

export const ROW_PX = 42
export const AXIS_PX = 52

/** Where a row's bars and dots go on the y axis. Its label is above them, so a phone has the full width for both. */
export const rowY = (index: number): number => index + 0.68

export interface Datum {
  x: number | [number, number]
  y: number
  /** The lines of its tooltip. */
  tip: string[]
}

/** A chart with one labelled row for each job or host. */
export interface RowChart {
  type: 'bar' | 'scatter'
  labels: string[]
  dataset: Partial<ChartDataset<'bar' | 'scatter', Datum[]>> & { data: Datum[] }
  axis: { type: 'linear' | 'logarithmic'; min: number; max: number; ticks: number[]; label: (value: number) => string }
  /** Dashed lines across all rows. */
  guides: { x: number; label: string }[]
  /** Draws on top of the data. */
  overlay?: (chart: Chart) => void
}

function drawGuides({ ctx, chartArea, scales }: Chart, guides: RowChart['guides']): void {
  ctx.strokeStyle = ctx.fillStyle = colour('muted')
  ctx.setLineDash([3, 4])
  let free = 0
  for (const { x, label } of guides) {
    const at = scales.x?.getPixelForValue(x) ?? 0
    const { width } = ctx.measureText(label)
    const left = Math.min(at + 4, chartArea.right - width)
    ctx.beginPath()
    ctx.moveTo(at, chartArea.top - 4)
    ctx.lineTo(at, chartArea.bottom)
    ctx.stroke()
    if (left < free) continue
    ctx.fillText(label, left, chartArea.top - 10)
    free = left + width + 8
  }
}

function drawLabels({ ctx, chartArea, scales }: Chart, labels: string[]): void {
  const [paper, ink, rule] = [colour('card'), colour('text'), colour('line')]
  labels.forEach((label, index) => {
    const text = fitText(ctx, label, chartArea.width - 4, labels)
    const y = scales.y?.getPixelForValue(index + 0.26) ?? 0
    ctx.fillStyle = rule
    ctx.fillRect(chartArea.left, Math.round(scales.y?.getPixelForValue(index) ?? 0), chartArea.width, 1)
    ctx.fillStyle = paper
    ctx.fillRect(chartArea.left - 1, y - 7, ctx.measureText(text).width + 4, 14)
    ctx.fillStyle = ink
    ctx.fillText(text, chartArea.left, y, chartArea.width)
  })
}

function decoration({ guides, labels, overlay }: RowChart): Plugin {
  const isolated = (chart: Chart, draw: () => void): void => {
    chart.ctx.save()
    Object.assign(chart.ctx, { font: FONT, textAlign: 'left', textBaseline: 'middle' })
    draw()
    chart.ctx.restore()
  }
  return {
    id: 'rows',
    beforeDatasetsDraw: chart =>
      isolated(chart, () => {
        drawGuides(chart, guides)
        drawLabels(chart, labels)
      }),
    afterDatasetsDraw: chart => isolated(chart, () => overlay?.(chart))
  }
}

export function drawRowChart(canvas: HTMLCanvasElement, spec: RowChart): Chart<'bar' | 'scatter', Datum[]> {
  const { type, labels, dataset, axis } = spec
  const tip = ({ raw }: { raw: unknown }): string[] => (raw as Datum).tip.map(oneLine)
  Chart.defaults.font.family = FONT.replace(/^\S+ /, '')
  return new Chart<'bar' | 'scatter', Datum[]>(canvas, {
    type,
    data: { datasets: [dataset] },
    plugins: [decoration(spec)],
    options: {
      indexAxis: type === 'bar' ? 'y' : 'x',
      animation: false,
      maintainAspectRatio: false,
      layout: { padding: { top: 20, left: 2, right: 8 }, autoPadding: false },
      interaction: { mode: 'nearest', intersect: true },
      scales: {
        x: {
          ...{ type: axis.type as 'linear', min: axis.min, max: axis.max },
          afterBuildTicks: scale => (scale.ticks = axis.ticks.map(value => ({ value }))),
          ticks: {
            color: colour('muted'),
            maxRotation: 0,
            autoSkipPadding: 20,
            align: 'inner',
            callback: value => axis.label(+value)
          },
          grid: { color: colour('line') },
          border: { color: colour('line') }
        },
        y: { type: 'linear', display: false, reverse: true, offset: false, min: 0, max: labels.length }
      },
      plugins: {
        tooltip: {
          displayColors: false,
          backgroundColor: colour('text'),
          bodyColor: colour('card'),
          callbacks: {
            title: () => '',
            label: item => tip(item).map(line => fitText(item.chart.ctx, line, item.chart.width - 40))
          }
        }
      }
    }
  })
}
