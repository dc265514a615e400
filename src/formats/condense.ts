import { entryOf } from '../model/collections.ts'
import type { ReportReading } from '../model/reading.ts'
import type { Status } from '../model/tests.ts'

/** Keeps the tests that ever failed, and only counts the rest. For a report that nothing will be compared with. */
export function condense(report: ReportReading): ReportReading {
  const [first] = report.sessions
  if (!first) return report
  const failedKeys = new Set(report.testAttempts.filter(({ status }) => status === 'failed').map(({ key }) => key))
  const kept = []
  const lastByScope = new Map<string, Map<string, Status>>()
  for (const attempt of report.testAttempts) {
    const { key, status, counted, session } = attempt
    if (failedKeys.has(key)) kept.push(attempt)
    else if (counted) entryOf(lastByScope, session.scope, () => new Map<string, Status>()).set(key, status)
  }
  const counts = { passed: 0, failed: 0, skipped: 0 }
  for (const statuses of lastByScope.values()) for (const status of statuses.values()) counts[status]++
  first.unnamedPasses += counts.passed
  first.unnamedSkips = counts.skipped
  return { ...report, testAttempts: kept }
}
