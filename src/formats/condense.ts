import type { ReportReading } from '../model/reading.ts'
import type { Status } from '../model/tests.ts'

/** Keeps the tests that ever failed, and only counts the rest. For a report that nothing will be compared with. */
export function condense(report: ReportReading): ReportReading {
  const [session] = report.sessions
  if (!session) return report
  const failed = new Set(report.testAttempts.filter(attempt => attempt.status === 'failed').map(attempt => attempt.key))
  const last = new Map<string, Status>()
  for (const { key, status, counted } of report.testAttempts) if (counted) last.set(key, status)
  for (const key of failed) last.delete(key)
  let skips = 0
  for (const status of last.values()) if (status === 'skipped') skips++
  Object.assign(session, { unnamedPasses: session.unnamedPasses + last.size - skips, unnamedSkips: skips })
  return {
    ...report,
    testAttempts: failed.size > 0 ? report.testAttempts.filter(attempt => failed.has(attempt.key)) : []
  }
}
