import { basename } from 'node:path'
import { commandsOf, type ScriptCommand } from '../evidence/script/commands.ts'
import { leftOutAfter } from '../evidence/script/flow.ts'
import { isWork } from '../evidence/script/purpose.ts'
import type { Program } from '../tools/launch.ts'
import type { Interruption } from './interruptions.ts'
import type { Member } from './processes/tree.ts'
import { isEntryRunner } from './programs.ts'
import { scriptRunBy } from './read-script.ts'
import type { Watched } from './watch.ts'

/** A word whose value only the shell knew. */
const UNKNOWN_WORD = /[$*?~]|VALUE|OUTPUT/

const ancestryOf = (member: Member | undefined): string[][] =>
  member?.parent ? [member.argv, ...ancestryOf(member.parent)] : []

/** How well a command of the script fits a process: 0 if it cannot be that process, and else more with each shared word. */
function fitOf({ words: [program = '', ...rest] }: ScriptCommand, argv: string[]): number {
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

/**
 * Whether the command is a shell script that ended at the interruption with work still to do. A later triage cannot
 * tell that by itself, as the log does not show a script in a file.
 */
export async function endedScriptEarly(interruption: Interruption, watched: Watched): Promise<boolean> {
  const script = await scriptRunBy(watched.program)
  if (script === undefined) return false
  const commands = commandsOf(script.split('\n'), shellOf(watched.program, script))
  const starts = startsOf(interruption, watched)
  const work = commands.filter(isWork)
  const fits = work.map(command => Math.max(0, ...starts.map(argv => fitOf(command, argv))))
  const best = Math.max(1, ...fits)
  // Of commands that fit alike, the first is taken, since it leaves the most undone.
  const interrupted = work[fits.indexOf(best)]
  if (!interrupted) return false
  const { commands: leftOut, loopEnded } = leftOutAfter(interrupted, commands)
  return loopEnded || leftOut.some(isWork)
}

/** The shell with its options, from the script's first line and from the command. */
const shellOf = ({ argv }: Program, script: string): string =>
  [/^#!.*/.exec(script)?.[0] ?? 'sh', ...argv.slice(1).filter(word => /^-[a-z]+$/.test(word))].join(' ')
