import type { Flake, History, HostRecord, Quarantine, Trend } from '../model/history.ts'
import { count, duration, number, percent, quote } from '../text/phrases.ts'
import { exactName, shorten } from './names.ts'
import { rateText } from './rate.ts'
import { familyOf } from '../text/names.ts'

/** The history's tables, for the terminal and the job summary. Text from logs and reports is between backticks. */

export interface Row {
  name: string
  url?: string
  cells: string[]
}

export interface Table {
  title: string
  head: string[]
  rows: Row[]
  /** How many more rows the JSON report has. */
  more: number
}

const MOST_ROWS = 15
const NAME_CHARS = 160
const TREND_RUNS = 30
const MARKS: Record<string, string> = { p: '.', '-': '_' }
export const QUARANTINE_ADVICE: Record<Quarantine['state'], string> = {
  release: 'release it',
  passing: 'keep it',
  failing: 'still fails',
  unseen: 'not seen to run'
}

export const TREND_LEGEND = `Trends show the last ${TREND_RUNS} runs, oldest first: \`.\` passed, \`f\` flaked, \`x\` failed, \`_\` not seen. A range in brackets is where the true rate probably lies (95% confidence).`

const trendText = (trend: Trend): string =>
  quote(trend.slice(-TREND_RUNS).replace(/[p-]/g, mark => MARKS[mark] ?? mark))

/** A row whose name is still whole, with the words that follow the name. */
type DraftRow = Row & { suffix?: string }

function tableOf<T>(title: string, head: string[], items: T[], rowOf: (item: T) => DraftRow): Table {
  const drafts = items.slice(0, MOST_ROWS).map(rowOf)
  const names = drafts.map(({ name }) => name)
  const rows = drafts.map(({ name, suffix = '', url, cells }) => ({
    name: `\`${exactName(shorten(name, names, NAME_CHARS)).replaceAll('`', "'")}\`${suffix}`,
    url,
    cells
  }))
  return { title, head, rows, more: items.length - rows.length }
}

const flakeRow = ({ test, members, url, rate, unread, lostMs, reruns, trend }: Flake): DraftRow => ({
  name: test,
  suffix: members > 1 ? ` (${number(members)} members)` : '',
  url,
  cells: [
    rateText(rate) + (unread > 0 ? `, ${number(unread)} not read` : ''),
    duration(lostMs),
    number(reruns),
    trendText(trend)
  ]
})

const hostRow = ({ host, pooled, pace, slow, gpuFaults, outages, causes }: HostRecord, withGpu: boolean): DraftRow => ({
  name: host,
  suffix: pooled ? ' (a pool)' : '',
  cells: [
    pace === undefined ? 'not measured' : `${pace.toFixed(1)}×`,
    rateText(slow),
    ...(withGpu ? [rateText(gpuFaults)] : []),
    [rateText(outages), ...Object.entries(causes).map(([kind, times]) => `${number(times)} ${kind}`)].join(', ')
  ]
})

/** Where a known issue applies. Without it, two entries for one test would look alike. */
export const scopeOf = ({ lane, message }: Quarantine): string =>
  (lane ? ` in ${quote(lane)}` : '') + (message ? ` with the message ${quote(message)}` : '')

export const isUnhealthy = ({ slow, outages, gpuFaults }: HostRecord): boolean =>
  slow.failures + outages.failures + gpuFaults.failures > 0

/** Most projects have no GPU, so this column is shown only when it has something to say. */
export const GPU_FAULTS = 'GPU faults or hangs'
export const hasGpuFaults = (hosts: HostRecord[]): boolean => hosts.some(({ gpuFaults }) => gpuFaults.failures > 0)

/** A flaky family is one flake, and stands for its members. The costliest first. */
export function distinctFlakes({ flakes, families }: History): Flake[] {
  const names = new Set(families.map(({ test }) => test))
  return [...families, ...flakes.filter(({ test }) => !names.has(familyOf(test)))].sort((a, b) => b.lostMs - a.lostMs)
}

/** The tables that have rows. */
export function historyTables(history: History): Table[] {
  const { breakages, hosts, creeping, quarantines } = history
  const withGpu = hasGpuFaults(hosts)
  const cost = ['Job runs that flaked', 'Runner time lost', 'Re-runs', 'Trend']
  return [
    tableOf('Flaky tests, the costliest first', ['Test', ...cost], distinctFlakes(history), flakeRow),
    tableOf(
      'Slow or failing hosts',
      ['Host', 'Time against usual', 'Slow job runs', ...(withGpu ? [GPU_FAULTS] : []), 'Infrastructure failures'],
      hosts.filter(isUnhealthy),
      host => hostRow(host, withGpu)
    ),
    tableOf('Near their time limit', ['Test', 'Job', 'Earlier', 'Now', 'Measured from', 'Outlook'], creeping, item => ({
      name: item.test,
      cells: [
        quote(item.job),
        duration(item.earlierMs),
        `${duration(item.recentMs)}, ${percent(item.recentMs / item.limitMs)} of ${duration(item.limitMs)}`,
        count(item.executions, 'pass', 'passes') + (item.timeouts > 0 ? `, ${count(item.timeouts, 'timeout')}` : ''),
        item.runsLeft === undefined ? 'no growth seen' : `at the limit in about ${count(item.runsLeft, 'run')}`
      ]
    })),
    tableOf(
      'Known issues and quarantines',
      ['Entry', 'Advice', 'Clean runs', 'Failures', 'From'],
      quarantines,
      item => ({
        name: item.pattern,
        suffix: scopeOf(item),
        cells: [
          QUARANTINE_ADVICE[item.state],
          `${number(item.cleanRuns)} (${number(item.neededRuns)} needed)`,
          rateText(item.rate),
          quote(item.source)
        ]
      })
    ),
    tableOf('Failures not shown to be flakes', ['Test', 'Last seen', 'Runs failed', 'Trend'], breakages, item => ({
      name: item.test,
      url: item.url,
      cells: [item.stillFailing ? 'failing' : 'passing', number(item.failedRuns), trendText(item.trend)]
    }))
  ].filter(({ rows }) => rows.length > 0)
}
