import { groupBy } from '../../../model/collections.ts'
import type { JobNamer } from '../../names.ts'
import { disclosuresIn } from './disclosure.ts'
import { code, hint, link } from './dom.ts'
import type { MarkedExecution } from '../execution-states.ts'
import type { Section } from './layout.ts'
import { badge, RESULT_MARKS } from './marks.ts'
import { paceFigure, times } from './pace-chart.ts'
import { table } from './table.ts'

/** The run's hosts by their slowest execution. With nothing to compare there is no pace, and no section. */
export function paceSection(executions: MarkedExecution[], jobName: JobNamer): Section | undefined {
  const measured = executions
    .flatMap(({ pace, ...rest }) => (pace === undefined ? [] : { ...rest, pace }))
    .sort((a, b) => b.pace - a.pace)
  if (measured.length === 0) return undefined
  const rows = [...groupBy(measured, ({ host }) => host)].map(([host, group]) => ({
    label: `${host} · ${group.length > 1 ? 'up to ' : ''}${times(group[0].pace)}`,
    dots: group.map(({ pace, state, job, attempt }) => ({
      pace,
      slow: state === 'slow',
      tip: [`${times(pace)} in attempt ${attempt}`, jobName(job)]
    }))
  }))
  return {
    title: 'Host speed',
    body: [
      hint(
        'How long each host took over the same tests: 2× is twice as long as on the base branch, or else as in another attempt. Slowest first.'
      ),
      paceFigure(rows, { usual: 'a job run', slow: 'judged a slow runner' }),
      disclosuresIn('host speed')('as-table', 'Host speed as a table', () => [
        table('Host speed', measured, [
          ['Host', ({ host }) => code(host)],
          [
            'Time taken',
            ({ pace, state }) => (state === 'slow' ? badge(RESULT_MARKS.slow, `${times(pace)} slow`) : times(pace))
          ],
          ['Job', ({ job, url }) => link(jobName(job), url)],
          ['Attempt', ({ attempt }) => String(attempt)]
        ])
      ])
    ]
  }
}
