import { groupBy } from '../../../model/collections.ts'
import { shortJob } from '../../headline.ts'
import { code, disclosure, hint, link } from './dom.ts'
import type { MarkedExecution } from './execution-states.ts'
import type { Section } from './layout.ts'
import { badge, RESULT_MARKS } from './marks.ts'
import { paceFigure, times } from './pace-chart.ts'
import { table } from './table.ts'

/** The run's hosts by their slowest execution. With nothing to compare there is no pace, and no section. */
export function paceSection(executions: MarkedExecution[]): Section | undefined {
  const measured = executions
    .flatMap(({ pace, ...rest }) => (pace === undefined ? [] : { ...rest, pace }))
    .sort((a, b) => b.pace - a.pace)
  if (measured.length === 0) return undefined
  const rows = [...groupBy(measured, ({ host }) => host)].map(([host, group]) => ({
    label: `${host} · ${group.length > 1 ? 'up to ' : ''}${times(group[0].pace)}`,
    dots: group.map(({ pace, state, job, attempt }) => ({
      pace,
      slow: state === 'slow',
      tip: [`${times(pace)} in attempt ${attempt}`, shortJob(job)]
    }))
  }))
  return {
    title: 'Pace per host',
    body: [
      hint('How many times as long the same tests took as on the base, or else in another attempt. Slowest first.'),
      paceFigure(rows, { usual: 'one execution', slow: 'judged a slow runner' }),
      disclosure('as-table', 'The paces as a table', () => [
        table('Paces', measured, [
          ['Host', ({ host }) => code(host)],
          [
            'Pace',
            ({ pace, state }) => (state === 'slow' ? badge(RESULT_MARKS.slow, `${times(pace)} slow`) : times(pace))
          ],
          ['Job', ({ job, url }) => link(shortJob(job), url)],
          ['Attempt', ({ attempt }) => String(attempt)]
        ])
      ])
    ]
  }
}
