import type { Failure } from '../../model/tests.ts'
import { describe } from './describe.ts'

const RESULT = /\[(?: {7}OK | {2}FAILED {2}| COMPLETE )\] |^=* ?\d+ (?:passed|failed)\b.* in \d/
const FATAL =
  /^(?:==\d+==)?(?:ERROR|WARNING|SUMMARY): \w+Sanitizer|^!+ .*(?:outcomes\.Exit|KeyboardInterrupt)|^terminate called |Segmentation fault/

/** A fatal error after the last test's result, such as a leak at exit. It is a failure apart from the failed tests. */
export function troubleAfterTests(lines: string[]): Failure | undefined {
  const after = lines.slice(lines.findLastIndex(line => RESULT.test(line)) + 1)
  const at = after.findIndex(line => FATAL.test(line))
  return at < 0 ? undefined : describe('crash', after.slice(at, at + 12))
}
