import type { JunitStyle } from '../junit-style.ts'

/** The time zero, in any time zone. */
const NEVER = /^19(?:70-01-01|69-12-31)T\d\d:\d\d:00(?:\.000)?Z?$/

export const junit: JunitStyle = {
  wrote: (_, rootName) => rootName === 'AllTests',
  uniqueNames: true,
  // When a global environment fails or skips, every case is written as passed, but with no start time.
  wasNotRun: ({ status, timestamp = '' }, reportTimestamp = '') =>
    status === 'passed' && timestamp.startsWith('19') && NEVER.test(timestamp) && !NEVER.test(reportTimestamp)
}
