import type { History, HostRecord } from '../../../model/history.ts'
import { number, shortDay } from '../../../text/phrases.ts'
import { GPU_FAULTS, hasGpuFaults } from '../../history-tables.ts'
import { subline, code, hint } from './dom.ts'
import type { Section } from './layout.ts'
import { paceFigure, times, type PaceRow } from './pace-chart.ts'
import { rateBar } from './rate.ts'
import { table, type Column } from './table.ts'

const GPU_COLUMN: Column<HostRecord> = [GPU_FAULTS, ({ gpuFaults }) => rateBar(gpuFaults)]

const paceRows = ({ hosts, runs, slowPace }: History): PaceRow[] =>
  hosts
    .flatMap(({ pace, ...host }) => (pace === undefined ? [] : { ...host, pace }))
    .sort((a, b) => b.pace - a.pace)
    .map(({ host, pace, paces }) => ({
      label: `${host} · median ${times(pace)}`,
      dots: runs.flatMap(({ id, createdAt }, index) => {
        const paceInRun = paces[index]
        if (typeof paceInRun !== 'number') return []
        return {
          pace: paceInRun,
          slow: paceInRun >= slowPace,
          tip: [times(paceInRun), `run ${id}, ${shortDay(createdAt)}`]
        }
      })
    }))

const causesOf = ({ causes }: HostRecord): string =>
  Object.entries(causes)
    .map(([cause, total]) => `${number(total)} ${cause}`)
    .join(', ')

export function hostSections(history: History): (Section | undefined)[] {
  const { hosts, slowPace } = history
  if (hosts.length === 0) return []
  const rows = paceRows(history)
  const ranking = table('Hosts', hosts, [
    ['Host', ({ host, pooled }) => [code(host), pooled && subline('a pool')]],
    ['Time against usual', ({ pace }) => (pace === undefined ? 'unknown' : times(pace))],
    ['Slow job runs', ({ slow }) => rateBar(slow)],
    ...(hasGpuFaults(hosts) ? [GPU_COLUMN] : []),
    ['Outages', host => [...rateBar(host.outages), subline(causesOf(host))]]
  ])
  const pace = (): Section => ({
    title: 'Host speed',
    body: [
      hint('How long each host took over the same tests: 2× is twice as long as usual. Slowest first.'),
      paceFigure(rows, { usual: 'median in one run', slow: `${times(slowPace)} or more` })
    ]
  })
  return [
    rows.length > 0 ? pace() : undefined,
    { title: 'Hosts', body: [hint('Those with the most trouble first.'), ranking] }
  ]
}
