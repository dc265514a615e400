import { createReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import { resolve } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { unique } from '../model/collections.ts'
import { startsBuiltProgram } from '../read/tools/commands.ts'
import { commandAsTool } from './find-program.ts'
import { isEntryRunner } from './programs.ts'
import { scriptOf } from './shell.ts'
import type { Supervisor } from './supervisor.ts'
import { findEntry } from './target.ts'
import type { Watched } from './watch.ts'
import type { Interruption } from './suite.ts'

/** What stands between the command and its tests, where a later triage could not tell that from the log. */

const EXECUTABLE = 0o111
const HEAD_BYTES = 256

async function isScriptFile(path: string): Promise<boolean> {
  const found = await stat(path).catch(() => undefined)
  if (!found?.isFile() || !(found.mode & EXECUTABLE)) return false
  const head = await buffer(createReadStream(path, { end: HEAD_BYTES }))
  return head.toString('latin1').startsWith('#!') || !head.includes(0)
}

/** Whether the command names a script that could be taken for a compiled test program, such as `./ci`. */
async function namesScript({ program, tree }: Watched): Promise<boolean> {
  const words = unique(scriptOf(program.argv).split(/[\s;&|()'"=]+/)).filter(word => startsBuiltProgram([word]))
  const folders = unique(
    [program, ...tree.history.map(({ origin }) => origin?.program)].flatMap(started => started?.cwd ?? [])
  )
  for (const word of words) for (const folder of folders) if (await isScriptFile(resolve(folder, word))) return true
  return false
}

/** Whether anything may have cleaned up after the interrupted program, before its other tests get to run. */
async function mayHaveCleanedUp(
  { session, tool }: Interruption,
  watched: Watched,
  cancel: AbortSignal
): Promise<boolean> {
  const { program, tree } = watched
  if (tool.launcher.recognises?.(tree.root?.argv ?? program.argv)) return false
  if (session.entry === undefined || !isEntryRunner(program.argv)) return !(await commandAsTool(watched))
  const entry = await findEntry(session.entry, program, tree.history, cancel)
  return entry?.isAwaited ?? true
}

export async function markWrappers(
  watched: Watched,
  interruptions: Interruption[],
  { log, cancel }: Supervisor
): Promise<void> {
  const hasFailure = watched.watcher.output.testAttempts.some(({ failure }) => failure)
  if (watched.exitCode !== 0 && hasFailure && (await namesScript(watched))) log.mark({ kind: 'wrapped' })
  for (const interruption of interruptions.filter(({ rest }) => rest?.tests.length))
    if (await mayHaveCleanedUp(interruption, watched, cancel)) return log.mark({ kind: 'outlived' })
}
