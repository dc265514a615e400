import { readFile, stat } from 'node:fs/promises'
import { resolve } from 'node:path'
import { commandsInScript } from '../judge/advice/step-script.ts'
import { scriptWith, type StepScript } from '../judge/work/step-script.ts'
import { optionsAfter } from '../read/shell/script.ts'
import type { LoggedCommand } from '../read/tools/commands.ts'
import type { Program } from '../read/tools/launch.ts'

export const SHELL = /(?:^|[\\/ ])(?:ba|da)?sh$/
/** The next word is an option's name, as in `-eo pipefail`. */
const NAMES_OPTION = /^-[a-zA-Z]*o$/
const MOST_BYTES = 20_000

/** A word whose value only the shell knew. */
export const UNKNOWN_WORD = /[$*?~`]/

/** The text of the shell script that a program runs, if it runs one. */
export async function scriptRunBy({ argv, cwd }: Program): Promise<string | undefined> {
  const [file = '', ...args] = argv
  const isShell = SHELL.test(file)
  const operand = args.findIndex((word, at) => !word.startsWith('-') && !NAMES_OPTION.test(args[at - 1] ?? ''))
  if (isShell && /^-\w*c$/.test(args[operand - 1] ?? '')) return args[operand]
  const path = resolve(cwd, (isShell ? args[operand] : file) ?? '')
  const found = await stat(path).catch(() => undefined)
  const text = found?.isFile() && found.size <= MOST_BYTES ? await readFile(path, 'utf8') : ''
  return isShell || SHELL.test(/^#!(.*?)(?: -\w+)?$/m.exec(text)?.[1] ?? '') ? text : undefined
}

/** That script's commands, with the shell's options from its first line and from the command. */
export async function readScriptOf(shell: Program): Promise<StepScript | undefined> {
  const text = await scriptRunBy(shell)
  if (text === undefined) return undefined
  return scriptWith(text, optionsAfter([...(/^#!.*/.exec(text)?.[0].split(' ') ?? []), ...shell.argv.slice(1)]))
}

/**
 * The programs that a plain shell script starts. A program that crashes within a few milliseconds may never be seen
 * in the process table, and then only the script tells how it was started.
 */
export async function programsInScript(shell: Program): Promise<Program[]> {
  const script = (await scriptRunBy(shell)) ?? ''
  const inherited = new Map(
    Object.entries(shell.env).flatMap(([name, value]) => (value === undefined || name === 'PWD' ? [] : [[name, value]]))
  )
  const commands = commandsInScript(script, inherited)
  const isOnlyOne = ({ words }: LoggedCommand): boolean =>
    commands.filter(other => other.words.join('\0') === words.join('\0')).length === 1
  return commands
    .filter(command => command.isKnown && !command.hasUnknownVariables && isOnlyOne(command))
    .map(({ words, folder = '.', variables }) => ({
      argv: words,
      cwd: resolve(shell.cwd, folder),
      env: { ...shell.env, ...(variables as Program['env']) }
    }))
}
