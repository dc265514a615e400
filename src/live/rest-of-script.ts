import { basename } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { kindOf } from '../judge/work/command-kinds.ts'
import { nodesOfScript } from '../judge/work/commands.ts'
import { followScript } from '../judge/work/follow-script.ts'
import { unvouched } from '../judge/work/node.ts'
import { launchedBy } from '../read/shell/launchers.ts'
import { argvOf, commandsOf, type Command } from '../read/shell/script.ts'
import type { Member } from './processes/tree.ts'
import { isEntryRunner } from './programs.ts'
import { readScriptOf, UNKNOWN_WORD } from './read-script.ts'
import type { Watched } from './watch.ts'
import type { Interruption } from './suite.ts'

const ancestryOf = (member: Member | undefined): string[][] =>
  member?.parent ? [member.argv, ...ancestryOf(member.parent)] : []

/** How well a command of the script fits a process: 0 if it cannot be that process, and else more with each shared word. */
function fitOf(command: Command, argv: string[]): number {
  const [program = '', ...rest] = launchedBy(argvOf(command))[0] ?? []
  // An interpreter puts its own name before a script's.
  const isNamed = argv.slice(0, 2).some(word => basename(word) === basename(program))
  if (!isNamed && !UNKNOWN_WORD.test(basename(program))) return 0
  return 1 + Number(isNamed) + rest.filter(word => argv.includes(word)).length
}

/** The arguments of the program that was cut short, and of those that started it. */
function startsOf({ stop, rest, session }: Interruption, { tree }: Watched): string[][] {
  if (stop?.processes) return stop.processes.flatMap(ancestryOf)
  if (session.entry === undefined) return rest ? [rest.program.argv] : []
  return ancestryOf(
    tree.history.findLast(({ argv, parent }) => isEntryRunner(argv) && !isEntryRunner(parent?.argv ?? []))
  )
}

/** Whether the script's own shell was seen to start the interrupted program with exactly this command. */
function startedDirectly(command: Command, starts: string[][], { tree }: Watched): boolean {
  const isSame = (argv: string[]): boolean => isDeepStrictEqual(argv, argvOf(command))
  const seen = tree.history.filter(({ argv, parent }) => isSame(argv) && !isSame(parent?.argv ?? []))
  // Only a test program, or a runner and its entry, may stand there. Anything else may have had more to do.
  const outermost = isEntryRunner(starts.at(-1) ?? []) && starts.length <= 2 ? starts.at(-1) : starts[0]
  return isSame(outermost ?? []) && seen.length > 0 && seen.every(({ parent }) => parent === tree.root)
}

/**
 * Whether the command is a shell script that ended at the interruption with work still to do, or one that surely had
 * none. A later triage cannot tell that by itself, as the log does not show a script in a file.
 */
export async function restOfScript(interruption: Interruption, watched: Watched): Promise<'some' | 'none' | undefined> {
  const read = await readScriptOf(watched.program)
  if (!read) return undefined
  const starts = startsOf(interruption, watched)
  const work = commandsOf(read.script).filter(command => kindOf(command) === undefined)
  const fits = work.map(command => Math.max(0, ...starts.map(argv => fitOf(command, argv))))
  const best = Math.max(1, ...fits)
  // Of commands that fit alike, the first is taken, since it leaves the most undone.
  const interrupted = work[fits.indexOf(best)]
  if (!interrupted) return 'some'
  const followed = followScript(read.script, read.options, new Set([interrupted]))
  if (nodesOfScript(read, followed, [interrupted]).flatMap(unvouched).length > 0) return 'some'
  const isLast = interrupted === work.at(-1) && followed.passesFailureOn
  return isLast && startedDirectly(interrupted, starts, watched) ? 'none' : undefined
}
