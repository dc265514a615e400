import { isFailed } from '../facts/observe.ts'
import { countHosts } from '../compare/host.ts'
import { memoize } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import { DISK_FULL } from '../../read/console/disk-full.ts'
import { count } from '../../text/phrases.ts'
import type { TestAttempt } from '../../model/tests.ts'
import { hostsAgainstChange } from '../fleet/exhausted-hosts.ts'
import { isNewTest } from '../problems/new-test.ts'
import type { Rule } from '../problems/problem.ts'
import { onHosts, RERUN } from '../findings/wording.ts'

/** A test of how the code handles a full disk says so in its name, writes to /dev/full, or expects the error's text. */
const NAMES_FULL_DISK = /enospc|no.?space|out.?of.?(?:disk|space)|disk.?(?:is.?)?full|full.?disk|quota/i
const EXPECTS_TEXT =
  /^\s*["']|\bexpected\b|\bwhich is:|\bassert|[=!]=|\bsubstring\b|\bmock|\bsimulated|\binjected|\/dev\/full\b/i

function ranOutOfDisk(attempt: TestAttempt): boolean {
  if (!isFailed(attempt) || !DISK_FULL.test(attempt.failure.message) || NAMES_FULL_DISK.test(attempt.name)) return false
  return attempt.failure.message.split('\n').some(line => DISK_FULL.test(line) && !EXPECTS_TEXT.test(line))
}

const testsOutOfDisk = memoize(
  ({ testAttempts }: Execution) => new Set(testAttempts.filter(ranOutOfDisk).map(({ key }) => key))
)

/**
 * One test may fill a small volume by itself. So a second failure must show the full disk, unless the first was a crash
 * that ended the tests.
 */
const diskFilled = memoize(
  (execution: Execution): boolean =>
    testsOutOfDisk(execution).size + execution.causes.filter(({ kind }) => kind === 'disk-full').length > 1 ||
    execution.testAttempts.some(attempt => attempt.failure?.kind === 'crash' && ranOutOfDisk(attempt))
)

/** The same test on a second host, or for a third time, is more than chance. */
function suspiciousHosts(failedIn: Execution[]): number | undefined {
  if (failedIn.length > 2) return 1
  return countHosts(failedIn) > 1 ? 2 : undefined
}

/** Tests failed because the disk was full. If that follows the change from host to host, the change may fill it. */
export const diskFull: Rule = (problem, context) => {
  const { failures, failedIn, last, unread, stillFailing } = problem
  const everyTime = failures.every(({ execution, of }) => of && ranOutOfDisk(of) && diskFilled(execution))
  if (problem.test === null || !everyTime || unread.length > 0) return undefined
  // A test that the change brought may fill the disk on purpose, whatever its name.
  if (isNewTest(problem, context)) return undefined
  const hosts = hostsAgainstChange(problem, context, diskFilled, suspiciousHosts(failedIn))
  if (hosts > 0) {
    return {
      verdict: 'unconfirmed',
      reason: `The disk filled up during the tests more than once, on ${count(hosts, 'machine')}. That is not seen on the base branch, so the change may be the cause.`,
      nextStep: 'Check how much the change writes to disk before you re-run.',
      groupBy: 'disk-full'
    }
  }
  return {
    verdict: 'infrastructure',
    reason: `The disk filled up during the tests${onHosts(failedIn)}, and ${count(testsOutOfDisk(last.execution).size, 'test')} failed for lack of space.`,
    nextStep: stillFailing
      ? `${RERUN} If it happens again, check how much the change writes to disk.`
      : 'Nothing for this change. Tell whoever runs the machines if it happens again.',
    groupBy: 'disk-full'
  }
}
