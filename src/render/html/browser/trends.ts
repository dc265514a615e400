import type { Report } from '../../../model/report.ts'
import { labelOf } from '../../labels.ts'
import { nameOf } from '../../names.ts'
import { subline, code, hint } from './dom.ts'
import type { Section } from './layout.ts'
import { rateBar, trendMarks } from './rate.ts'
import { table } from './table.ts'

/** How each finding's first test fared on the base, the likeliest to fail there first. */
export function trendsSection(report: Report): Section | undefined {
  const rows = report.findings
    .flatMap(finding => {
      const { past, subjects } = finding
      return past && subjects[0] ? { ...past, name: nameOf(subjects[0], report), label: labelOf(finding) } : []
    })
    .sort((a, b) => b.low - a.low)
  if (rows.length === 0) return undefined
  const title = 'On the base branch'
  return {
    title,
    body: [
      hint(
        'How often these tests fail without your change. A tall mark is a run that failed. The dot is the failure rate, from 0 to 100%, and the band is where the true rate probably lies (95% confidence).'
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
