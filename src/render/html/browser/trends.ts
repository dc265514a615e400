import type { Report } from '../../../model/report.ts'
import { labelOf, nameOf } from '../../headline.ts'
import { subline, code, hint } from './dom.ts'
import type { Section } from './layout.ts'
import { rateBar, trendMarks } from './rate.ts'
import { table } from './table.ts'

/** How each finding's first test fared on the base, the likeliest to fail there first. */
export function trendsSection({ findings }: Report): Section | undefined {
  const rows = findings
    .flatMap(finding => {
      const { past, subjects } = finding
      return past && subjects[0] ? { ...past, name: nameOf(subjects[0]), label: labelOf(finding) } : []
    })
    .sort((a, b) => b.low - a.low)
  if (rows.length === 0) return undefined
  const title = 'Flake trends'
  return {
    title,
    body: [
      hint(
        'How these tests fared on the base branch. A tall mark is a run that failed. The dot is the failure rate, on a scale from 0 to 100%, and the band is its 95% Wilson interval.'
      ),
      table(title, rows, [
        ['Test', ({ name, label }) => [code(name), subline(label)]],
        ['Base runs, oldest first', ({ trend }) => trendMarks(trend.map(failed => (failed ? 'x' : 'p')).join(''))],
        [
          'Runs that failed',
          ({ failedRuns, runs, low, high }) => rateBar({ failures: failedRuns, executions: runs, low, high })
        ]
      ])
    ]
  }
}
