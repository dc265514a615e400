import { relative } from 'node:path'
import { testSettings, withoutSecrets } from '../judge/advice/environment.ts'
import { shellWord } from '../text/plain-text.ts'
import type { TestAttempt } from '../model/tests.ts'
import { startsBuiltProgram } from '../read/tools/commands.ts'
import { toolNamed } from '../read/tools/index.ts'
import type { Program } from '../read/tools/launch.ts'
import { programsBehind } from './find-program.ts'
import { isWithin, type Member } from './processes/tree.ts'
import { isLaunchable, listTests, locate, programOf, recognise } from './programs.ts'
import { SHELL_VARIABLES } from './shell.ts'
import type { Supervisor } from './supervisor.ts'
import type { Watched } from './watch.ts'
import { listedAs } from './suite.ts'

const MOST_PROGRAMS = 20
const LISTING_MS = 10_000

/** The innermost processes that ran when the test's program printed its first line, and that the project built. */
function builtProcessesOf({ session }: TestAttempt, { watcher, tree }: Watched): Member[] {
  const at = watcher.noticedAt.get(session) ?? Infinity
  const living = tree.history.filter(({ seenAt, endedAt = Infinity }) => seenAt <= at && endedAt > at)
  const built = living.filter(({ origin }) => origin && startsBuiltProgram([origin.executable]))
  return built.filter(member => !built.some(inner => inner !== member && isWithin(inner, member)))
}

/** The program that ran a test. One that may have been too quick to see is not guessed. */
async function programThatRan(
  failed: TestAttempt,
  watched: Watched,
  cancel: AbortSignal
): Promise<Program | undefined> {
  if (await recognise(watched.program)) return watched.program
  if (!isLaunchable(toolNamed(failed.session.harness))) {
    const [running, ...others] = builtProcessesOf(failed, watched)
    return running?.origin && others.length === 0 ? programOf(running.origin) : undefined
  }
  for (const candidate of await programsBehind(failed.session, watched, cancel))
    if (listedAs(failed.name, await listTests(candidate, failed.session.seed, cancel, LISTING_MS)))
      return candidate.program
  return undefined
}

/** A shell line that starts the program from here. Of its variables, it has the plain settings that a script added. */
async function lineOf(program: Program): Promise<string> {
  const [file = '', ...words] = program.argv
  const added = Object.entries(program.env).flatMap(([name, value = '']): [string, string][] =>
    value === process.env[name] || SHELL_VARIABLES.includes(name) ? [] : [[name, value]]
  )
  const settings = Object.entries(withoutSecrets(testSettings(new Map(added)))).map(
    ([name, value]) => `${name}=${shellWord(value as string)}`
  )
  const path = /[\\/]/.test(file) ? file : ((await locate(program)) ?? file)
  const folder = relative(process.env.GITHUB_WORKSPACE || '.', program.cwd)
  const move = folder === '' ? '' : `cd ${shellWord(folder.startsWith('..') ? program.cwd : folder)} && `
  return move + [...settings, ...[path, ...words].map(shellWord)].join(' ')
}

/** Says which compiled program each failure came from. Its output does not, and a triage needs that for a command. */
export async function namePrograms(watched: Watched, { log, cancel }: Supervisor): Promise<void> {
  const failures = watched.watcher.output.testAttempts.filter(
    ({ failure, session }) =>
      failure && session.entry === undefined && toolNamed(session.harness)?.commands?.isStartedBy === startsBuiltProgram
  )
  const ofEachProgram = new Map(failures.map(failed => [failed.session, failed]))
  for (const failed of [...ofEachProgram.values()].slice(0, MOST_PROGRAMS)) {
    const program = await programThatRan(failed, watched, cancel)
    if (program)
      log.mark({ kind: 'program', tool: failed.session.harness, test: failed.name, command: await lineOf(program) })
  }
}
