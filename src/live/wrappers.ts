import { createReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import { resolve } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { unique } from '../model/collections.ts'
import { launchedBy } from '../read/shell/launchers.ts'
import { startsBuiltProgram } from '../read/tools/commands.ts'
import type { Entry } from '../read/tools/launch.ts'
import { commandAsTool } from './find-program.ts'
import { entryListerOf, isEntryRunner, recognise } from './programs.ts'
import { scriptOf } from './shell.ts'
import type { Supervisor } from './supervisor.ts'
import { entriesOf, findEntry } from './target.ts'
import { programsStartedIn, type Watched } from './watch.ts'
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

/** Whether the entry starts a test tool or a compiled program, with nothing between that could have more to do. */
async function startsTestsItself({ program }: Entry): Promise<boolean> {
  for (const argv of [program.argv, ...launchedBy(program.argv)]) {
    if (await recognise({ ...program, argv })) return true
    if (startsBuiltProgram(argv) && !(await isScriptFile(resolve(program.cwd, argv[0] ?? '')))) return true
  }
  return false
}

/** The first entry with a failed test that is a script or a driver. */
async function failedScriptEntry(watched: Watched, cancel: AbortSignal): Promise<Entry | undefined> {
  const { watcher, program, tree } = watched
  const failed = new Set(
    watcher.output.testAttempts.flatMap(({ failure, session }) => (failure && session.entry) ?? [])
  )
  const wouldLoseLogs = programsStartedIn(watched).some(runner => entryListerOf(runner.argv)?.listingDisturbs(runner))
  if (failed.size === 0 || wouldLoseLogs) return undefined
  for await (const entry of entriesOf(program, tree.history, cancel))
    if (failed.has(entry.name) && !(await startsTestsItself(entry))) return entry
  return undefined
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
  const script = watched.exitCode === 0 ? undefined : await failedScriptEntry(watched, cancel)
  if (script)
    log.mark(
      { kind: 'wrapped', entry: script.name },
      { note: `The entry ${script.name} is a script, which may have had more to check after its failed tests.` }
    )
  for (const interruption of interruptions.filter(({ rest }) => rest?.tests.length))
    if (await mayHaveCleanedUp(interruption, watched, cancel)) return log.mark({ kind: 'outlived' })
}
