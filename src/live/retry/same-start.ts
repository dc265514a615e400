import { fstatSync } from 'node:fs'
import type { TestAttempt } from '../../model/tests.ts'
import type { Program } from '../../read/tools/launch.ts'
import { newFileNamedIn, trackedState } from './tracked-files.ts'

/** What the first run of a command started from. */
export interface Start {
  /** The state of the tracked files. Undefined if git cannot tell. */
  tracked: string | undefined
  /** Whether its standard input was a file with something to read. */
  hasInput: boolean
}

/** `input` is the descriptor of the command's standard input. */
export async function startOf(command: Program, cancel: AbortSignal, input = 0): Promise<Start> {
  const stats = fstatSync(input)
  return { tracked: await trackedState(command, cancel), hasInput: stats.isFile() && stats.size > 0 }
}

/** Why a retry of these failures would not start from where the first run did. */
export async function whyStartDiffers(
  command: Program,
  failures: TestAttempt[],
  { tracked, hasInput }: Start,
  cancel: AbortSignal
): Promise<string | undefined> {
  if (hasInput) return 'the first run has used up the standard input'
  for (const { name, failure } of failures) {
    const file = failure && newFileNamedIn(failure.message, command, performance.timeOrigin)
    if (file) return `the failure of ${name} names ${file}, which the tests have made since`
  }
  const now = await trackedState(command, cancel)
  if (tracked === undefined || now === undefined) return 'git cannot tell whether the tracked files have changed'
  return now === tracked ? undefined : 'the tests have changed tracked files'
}
