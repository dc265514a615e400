import type { FailureKind } from '../../../model/tests.ts'

/** Whether ctest takes an entry that did not run for a skip. With any other reason it counts it as failed. */
export const isSkipReason = (reason: string): boolean => reason.startsWith('SKIP_') || reason === 'Disabled'

/** The kind of failure that ctest's reason stands for, on the console or in a report. */
export function kindOf(reason: string): FailureKind {
  if (/^Timeout/.test(reason)) return 'timeout'
  if (
    /^(?:Not Run|Unable to find|Fixture dependency|Required Files|Failed to start|BAD_COMMAND|Missing Conf)/i.test(
      reason
    )
  )
    return 'not-started'
  return /^(?:Exception|SEGFAULT|ILLEGAL|INTERRUPT|NUMERICAL|OTHER_FAULT|Subprocess|Child|Exit code 0x|SIG[A-Z]|Bus error)/i.test(
    reason
  )
    ? 'crash'
    : 'failure'
}
