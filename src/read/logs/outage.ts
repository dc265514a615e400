import type { Signature } from '../../model/config.ts'
import type { OutageKind } from '../../model/execution.ts'
import { anyOf } from '../../text/any-of.ts'
import { signatureOf } from '../console/outages.ts'
import { isWindDown } from './wind-down.ts'

/** Signs that a program crashed or that tests failed. A network error after one of these is not taken for an outage. */
const TESTS_FAILED = anyOf([
  [/^\s*--- FAIL: |^FAIL\b/, '--- FAIL: TestCart (0.00s)'],
  [/^FAILED \((?:failures|errors)=/, 'FAILED (failures=1)'],
  [/^test result: FAILED/, 'test result: FAILED. 3 passed; 1 failed'],
  [/^Tests: .*\d failed/, 'Tests:       1 failed, 3 passed, 4 total'],
  [/Tests run: \d+, Failures: (?:[1-9]|0, Errors: [1-9])/, 'Tests run: 4, Failures: 1, Errors: 0'],
  [/^\s*\d+ failing$/, '  1 failing'],
  [/\d tests? completed, \d+ failed/, '4 tests completed, 1 failed'],
  [/^Failed! +- Failed/, 'Failed!  - Failed:     1, Passed:     3'],
  [/^\d+ examples?, [1-9]\d* failures?/, '4 examples, 1 failure'],
  [/^not ok \d/, 'not ok 2 sums the cart'],
  [/^FAILURES!/, 'FAILURES!'],
  [/AssertionError/, 'AssertionError: 2 != 3'],
  [/Segmentation fault|core dumped/, 'Segmentation fault (core dumped)'],
  [/^\[rank\d+\]:/, '[rank0]: RuntimeError: Connection reset by peer']
])

/** Shows that the step failed for a reason other than the outage. */
const OTHER_ERROR = /\b40[14]\b|not found|does not exist|manifest unknown|no such file|permission denied/i

/** After these, nothing more is built or tested: what follows is the script's epilogue. */
const GAVE_UP =
  /^FAILED: Build did NOT complete|^ninja: build stopped|^-- Configuring incomplete|^\[INFO\] BUILD FAILURE/

export interface Outage {
  kind: OutageKind
  /** The index of the line that names it. */
  at: number
  /** The line that names what was asked for, if that is far from it. */
  request?: string
}

/** The outage that ended a step: a signature in its last lines, with nothing after it but tools winding down. */
export function findOutage(lines: string[], configured: readonly Signature[]): Outage | undefined {
  if (lines.some(line => TESTS_FAILED.test(line) && !GAVE_UP.test(line))) return undefined
  const gaveUp = lines.findLastIndex(line => GAVE_UP.test(line))
  // Maven explains itself after giving up.
  const end = gaveUp < 0 || lines[gaveUp]?.startsWith('[INFO]') ? lines.length : gaveUp
  let found: Outage | undefined
  for (let at = end - 1; at >= 0; at--) {
    const line = lines[at] ?? ''
    // Under `set -x`, the line after `+ echo …` is the script's own message. It is skipped unless it says "error" or
    // "fail".
    if (lines[at - 1]?.startsWith('+ echo ') && lines[at - 1]?.includes(line.trim()) && !/error|fail/i.test(line))
      continue
    const kind = signatureOf(line, configured)
    // A wrapper may report as a container or network fault what began as a rate limit or a full disk.
    if (kind && (!found || kind === 'rate-limit' || kind === 'disk-full')) found = { kind, at }
    else if (!kind && (!isWindDown(line) || (OTHER_ERROR.test(line) && !/^(?:tar|gzip|npm|\s)/.test(line)))) break
  }
  // A stage of an image's build that came to its end has survived the error.
  const nextOfStage = found && lines.slice(found.at + 1).find(line => /^#\d+ /.test(line))
  return nextOfStage?.split(' ')[1] === 'DONE' ? undefined : found
}
