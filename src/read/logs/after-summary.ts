import type { StepOutput } from '../../model/reading.ts'
import { signIn } from '../console/failure-signs-table.ts'
import type { Output } from '../console/output.ts'

/** Words for a bad result or ending. In a log with no exit code, they may be the only sign of failure. */
const BAD_RESULT =
  /\b(?:BAD|BROKEN|WRONG|NOK|KO|NOT OK|TIMEOUT|CRASH(?:ED)?|ABORT(?:ED)?)\b|^(?:Terminated|Hangup|Interrupted|\^C)|\btimed out\b|\bexit(?:ed with)? (?:code|status):? [1-9]/
const ECHOED_COMMAND = /^[+$] (?!(?:exit 0|set|echo|true)\b)\S/

/** Whether the lines after a log's last test tool show a failure, or stop where a further command starts. */
export function failsAfterTests({ tail, otherLines }: Output, { otherOutput }: StepOutput): boolean {
  const lines = tail.since(otherLines.testsEndAt)
  // Some of these lines have left the tail. Any sign of failure may have been among them, since its position is not
  // kept.
  if (lines.length < tail.count - otherLines.testsEndAt && otherOutput.signs.length > 0) return true
  const last = lines.findLast(line => line.trim() !== '') ?? ''
  return ECHOED_COMMAND.test(last) || lines.some(line => signIn(line) !== undefined || BAD_RESULT.test(line))
}
