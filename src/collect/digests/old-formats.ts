import type { Execution } from '../../model/execution.ts'
import type { Failure } from '../../model/tests.ts'

/** Formats 1 and 2 kept 60 lines of 500 characters, with credentials masked, and no hash of the rest. */
const KEPT_LINES = 60
const CLIPPED_OR_MASKED = /^.{400,}…$|\*\*\*/m

const mayBeIncomplete = (text = ''): boolean => CLIPPED_OR_MASKED.test(text) || text.split('\n').length >= KEPT_LINES

function markAsOld(failure: Failure): void {
  failure.fromOldDigest = true
  if (mayBeIncomplete(failure.message) || mayBeIncomplete(failure.context)) failure.hash = ''
}

/** Marks what a digest of format 1 or 2 cannot prove, in an execution that has just been read from it. */
export function asOldExecution(execution: Execution): Execution {
  for (const { failure } of execution.testAttempts) if (failure) markAsOld(failure)
  for (const { failure } of execution.causes) markAsOld(failure)
  return { ...execution, fromOldDigest: true }
}
