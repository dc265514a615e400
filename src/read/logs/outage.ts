import type { Signature } from '../../model/config.ts'
import type { OutageKind } from '../../model/execution.ts'
import { signatureOf } from '../console/outages.ts'
import { isWindDown } from './wind-down.ts'

/** Signs that a program, or the tests of a tool with no reader, failed. An error that follows is theirs. */
const TESTS_FAILED =
  /^\s*--- FAIL: |^FAIL\b|^FAILED \((?:failures|errors)=|^test result: FAILED|^Tests: .*\d failed|Tests run: \d+, Failures: (?:[1-9]|0, Errors: [1-9])|^\s*\d+ failing$|\d tests? completed, \d+ failed|^Failed! +- Failed|^\d+ examples?, [1-9]\d* failures?|^not ok \d|^FAILURES!|AssertionError|Segmentation fault|core dumped|^\[rank\d+\]:/

/** Proof that the error was another than the outage. */
const OTHER_ERROR = /\b40[14]\b|not found|does not exist|manifest unknown|no such file|permission denied/i

/** After these, nothing more is built or tested: what follows is the script's epilogue. */
const GAVE_UP =
  /^FAILED: Build did NOT complete|^ninja: build stopped|^-- Configuring incomplete|^\[INFO\] BUILD FAILURE/

export interface Outage {
  kind: OutageKind
  /** The index of the line that names it. */
  at: number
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
    // A script that traces its commands prints each `echo` twice, and its words are no error.
    if (lines[at - 1]?.startsWith('+ echo ') && lines[at - 1]?.includes(line.trim()) && !/error|fail/i.test(line))
      continue
    const kind = signatureOf(line, configured)
    // A wrapper may report as a container or network fault what began as a rate limit or a full disk.
    if (kind && (!found || kind === 'rate-limit' || kind === 'disk-full')) found = { kind, at }
    else if (!kind && (!isWindDown(line) || (OTHER_ERROR.test(line) && !/^(?:tar|gzip|npm|\s)/.test(line)))) break
  }
  return found
}
