import { memoize } from '../../model/collections.ts'
import type { LoggedStep, PackageScript } from '../../model/logged-step.ts'
import { launchedBy, lineOf, programOf } from '../../read/shell/launchers.ts'
import { allInTurn, readScript, type Expand } from '../../read/shell/read-script.ts'
import { argvOf, optionsAfter, type Command, type Script, type ShellOptions } from '../../read/shell/script.ts'
import { programName } from './command-kinds.ts'

/** Reads the script of a step, with what its log shows of the scripts inside it. */

export interface StepScript {
  script: Script
  options: ShellOptions
}

const POSIX_SHELL = /(?:^|[\\/])(?:ba|da|z)?sh(?:\.exe)?(?: |$)/i
const WINDOWS_SHELL = /pwsh|powershell|cmd/i
/** Lines of PowerShell or cmd that are only a program and its arguments, which Bash reads the same way. */
const PLAIN_LINE = /^[\w\s.:/=+,@*"'-]*$|^\s*#/
const WINDOWS_SETTING = /^\s*\$(?:env:)?\w+ ?\+?= ?["'][^(]*$/

/** A package manager's command that runs one script of one package, with the script's name. */
const RUNS_PACKAGE_SCRIPT =
  /^(?:npm|pnpm|yarn|bun)(?!.* (?:-r|-w\w*|--recursive|--filter|--workspaces?)\b)(?: -\S+)*(?: run| run-script)?(?: -\S+)* (\S+)/

/** The options after `--` are those of the script. */
const HIDES_COMMANDS =
  /^(?:npm|pnpm|yarn|bun|g?make) (?:(?!-- )\S+ )*(?:-s|--silent|--quiet|--loglevel[ =]silent)(?: |$)/

/** Stands for a program whose commands the log does not show, such as an action. */
export const opaque = (name: string): Command => ({
  kind: 'command',
  words: [[name]],
  assignments: [],
  substitutions: [],
  isMuted: false
})

/** The targets that a command gives to make. */
export function targetsOf(command: Command): string[] {
  const args = argvOf(command).slice(1)
  const isTarget = (word: string, at: number): boolean =>
    /^[a-z][\w.-]*$/i.test(word) && !/^-[CfIoW]$/.test(args[at - 1] ?? '')
  return /^g?make$/.test(programOf(programName(command))) ? args.filter(isTarget) : []
}

/** make builds its targets in turn, and stops at the first that fails. */
function targetsInTurn(command: Command): Script | undefined {
  const targets = keepsGoing(command) || hidesCommands(command) ? [] : targetsOf(command)
  if (targets.length < 2) return undefined
  const calls = targets.map(target => ({ ...command, words: [[programName(command)], [target]] }))
  return { kind: 'function', body: allInTurn(calls) }
}

/** Whether a build tool is told to go on after a failure. Only options that take no value may stand before the `k`. */
export const keepsGoing = (command: Command): boolean =>
  /^g?make .*(?<= )(?:-[BdeirRsw]*k[a-zA-Z]*|--keep-going)(?: |$)|^ninja .*-k ?0\b/.test(lineOf(argvOf(command)))

/** Whether a wrapper is told not to echo what it runs. Many checks print nothing when they pass. */
export const hidesCommands = (command: Command): boolean =>
  launchedBy(argvOf(command)).some(argv => HIDES_COMMANDS.test(lineOf(argv)))

/** Puts each script that a package manager printed in the place of the command that started it. */
function expandWith(packageScripts: PackageScript[]): Expand {
  let printed = packageScripts
  return (command, read) => {
    const name = RUNS_PACKAGE_SCRIPT.exec(lineOf(argvOf(command)))?.[1]?.replace(/^t$/, 'test')
    const isInstall = /^(?:ci|install|add|exec|dlx)$/.test(name ?? 'install')
    const index = isInstall ? -1 : printed.findIndex(script => (script.name ?? name) === name)
    const text = printed[index]?.text
    if (!text) return targetsInTurn(command)
    printed = printed.slice(index + 1)
    return { kind: 'shell', options: { errexit: false, pipefail: false }, body: read(text) }
  }
}

/** Reads a script that a POSIX shell runs with these options. */
export const scriptWith = (text: string, options: ShellOptions, packageScripts: PackageScript[] = []): StepScript => ({
  script: readScript(text, expandWith(packageScripts)),
  options
})

export const scriptOfStep = memoize(({ title, script, shell, packageScripts }: LoggedStep): StepScript => {
  // What is not known of a shell is taken to leave the most undone.
  const options = { errexit: true, pipefail: true }
  if (shell === undefined) return { script: opaque(title), options }
  if (!script) return { script: { kind: 'unreadable' }, options }
  if (POSIX_SHELL.test(shell)) return scriptWith(script.join('\n'), optionsAfter(shell.split(' ')), packageScripts)
  const lines = script.filter(line => !WINDOWS_SETTING.test(line)).map(line => line.replaceAll('\\', '/'))
  const isPlain = WINDOWS_SHELL.test(shell) && lines.every(line => PLAIN_LINE.test(line))
  return isPlain ? scriptWith(lines.join('\n'), options, packageScripts) : { script: opaque(title), options }
})
