import type { JunitStyle } from '../junit-style.ts'

/** The time zero, in any time zone. */
const NEVER = /^19(?:70-01-01|69-12-31)T\d\d:\d\d:00(?:\.000)?Z?$/

export const junit: JunitStyle = {
  wrote: (_, rootName) => rootName === 'AllTests',
  uniqueNames: true,
  // A case that never started has no start time. It is written as passed when a global environment fails or skips, and
  // as skipped when `SetUpTestSuite` does, or after `--gtest_fail_fast`. A disabled case has no `skipped` element.
  wasNotRun: ({ status, skipReason, timestamp = '' }, reportTimestamp = '') =>
    timestamp.startsWith('19') &&
    (status === 'passed' || (status === 'skipped' && skipReason !== undefined)) &&
    NEVER.test(timestamp) &&
    !NEVER.test(reportTimestamp)
}
