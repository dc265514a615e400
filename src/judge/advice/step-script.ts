import { readScript } from '../../read/shell/read-script.ts'
import { childrenOf, type Command, type Script } from '../../read/shell/script.ts'
import { valueOf } from '../../read/shell/words.ts'
import type { LoggedCommand } from '../../read/tools/commands.ts'

/** Finds the folder, variables and words with which a script starts each of its programs. */

/** Stands for a value that only the job's shell knew. */
const UNKNOWN = '\0'
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s
/** These change variables in ways that are not followed. */
const SETS_VARIABLES = /^(?:source|\.|eval|unset|alias|declare|read|set -\w*a\w*)(?: |$)/

/** The words that start `flake-triage run`, up to the `--` before the command that it wraps. */
function lengthOfRunPrefix(words: string[]): number {
  const start = words.slice(0, words.indexOf('--') + 1)
  const at = start.findIndex(word => /(?:^|[\\/])flake-triage(?:@[^\\/]*|[\\/]dist[\\/]cli\.js)?$/.test(word))
  const isProgram = at === 0 || (at > 0 && /^(?:npx|node)$/.test(start[0] ?? ''))
  return isProgram && start[at + 1] === 'run' ? start.length : 0
}

/** Moves the assignments that lead a command into its variables, and drops wrappers such as `env` and `timeout 60`. */
export function unwrap(command: LoggedCommand): LoggedCommand {
  const [first = '', ...rest] = command.words
  const [, name, value] = ASSIGNMENT.exec(first) ?? []
  if (name) return unwrap({ ...command, words: rest, variables: { ...command.variables, [name]: value } })
  const start = [first.replace(/^.*[\\/]|\.exe$/g, ''), ...rest.slice(0, 2)].join(' ')
  const wrapper = /^(?:env|time|exec|timeout \d\S*|cmake -E env)(?= [^-]|$)/.exec(start)?.[0]
  const dropped = wrapper ? wrapper.split(' ').length : lengthOfRunPrefix(command.words)
  return dropped > 0 ? unwrap({ ...command, words: command.words.slice(dropped) }) : command
}

const enter = (folder: string | undefined, path: string): string =>
  folder === undefined || /^(?:\/|\w:)/.test(path) ? path : `${folder}/${path}`

/** What a shell holds at one point of its script. */
interface Shell {
  folder?: string
  known: Map<string, string | undefined>
  /** The variables that the script has changed for the programs that it starts. */
  exported: Record<string, string>
  /** The names of the variables that are passed on to programs. */
  passedOn: Set<string>
  hasUnknownVariables: boolean
}

export interface ScriptedCommand extends LoggedCommand {
  /** Whether its words and its folder are known. */
  isKnown: boolean
  /** Whether the script may have set other variables for it than those in `variables`. */
  hasUnknownVariables: boolean
}

/** `isCertain` is false for a command that may not run, so that what it sets is not known afterwards. */
function run(command: Command, shell: Shell, isCertain: boolean): ScriptedCommand[] {
  const words = command.words.map(word => valueOf(word, shell.known) ?? UNKNOWN)
  const [program, path = UNKNOWN] = words
  const assigned = command.assignments.map(({ name, value }) => [name, valueOf(value, shell.known)] as const)
  if (program === 'export') for (const name of [...words, ...assigned.map(([name]) => name)]) shell.passedOn.add(name)
  if (program === 'export' || program === undefined) {
    for (const [name, value] of assigned) shell.known.set(name, isCertain ? value : undefined)
    for (const name of [...words.slice(1), ...assigned.map(([name]) => name)])
      if (shell.passedOn.has(name) && shell.known.has(name)) shell.exported[name] = shell.known.get(name) ?? UNKNOWN
    return []
  }
  if (/^(?:cd|pushd|popd)$/.test(program)) {
    shell.folder = enter(shell.folder, isCertain && !/^[-~]/.test(path) ? path : UNKNOWN)
    return []
  }
  shell.hasUnknownVariables ||= SETS_VARIABLES.test(words.join(' '))
  const leading = Object.fromEntries(assigned.map(([name, value = UNKNOWN]) => [name, value]))
  const started = unwrap({ words, folder: shell.folder, variables: { ...shell.exported, ...leading } })
  const variables = Object.entries(started.variables ?? {})
  return [
    {
      ...started,
      variables: Object.fromEntries(variables.filter(([, value]) => value !== UNKNOWN)),
      isKnown: ![...started.words, started.folder].join().includes(UNKNOWN),
      hasUnknownVariables: shell.hasUnknownVariables || variables.some(([, value]) => value === UNKNOWN)
    }
  ]
}

function follow(script: Script, shell: Shell, isCertain: boolean): ScriptedCommand[] {
  const inTurn = (inner: Shell, certain: (child: Script) => boolean): ScriptedCommand[] =>
    childrenOf(script).flatMap(child => follow(child, inner, isCertain && certain(child)))
  const copy = (): Shell => structuredClone(shell)
  switch (script.kind) {
    case 'command':
      return run(script, shell, isCertain)
    case 'branch':
      return inTurn(shell, child => child === script.condition || (script.isList && child === script.onSuccess))
    case 'sequence':
    case 'function':
      return inTurn(shell, () => true)
    // The values differ from round to round, and a further shell may run on another machine.
    case 'loop':
    case 'shell':
      return inTurn(script.kind === 'loop' ? shell : copy(), () => false).map(command => ({
        ...command,
        isKnown: false
      }))
    default:
      return inTurn(copy(), () => true)
  }
}

/** The programs that a script starts. `inherited` are the variables that it is started with. */
export const commandsInScript = (script: string, inherited: Map<string, string>): ScriptedCommand[] =>
  follow(
    readScript(script),
    { known: new Map(inherited), exported: {}, passedOn: new Set(inherited.keys()), hasUnknownVariables: false },
    true
  )

/** The command of a step's script that started a tool. Undefined unless there is just one, and all of it is known. */
export function findInScript(
  script: string,
  stepVariables: Map<string, string>,
  isStartedBy: (words: string[]) => boolean
): LoggedCommand | undefined {
  const [command, another] = commandsInScript(script, stepVariables).filter(({ words }) => isStartedBy(words))
  return command?.isKnown && !another
    ? { words: command.words, folder: command.folder, variables: command.variables }
    : undefined
}
