import parse from 'shell-quote/parse.js'
import type { LoggedCommand } from '../tools/commands.ts'

/** Stands for a part of a word whose value only the job's shell knew. */
const UNKNOWN = '\0'
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s
/** With these, the folder and the variables of a command cannot be told from the lines above it. */
const COMPLEX = /<<|^\s*(?:if|for|while|until|case|function|popd)\b|^\s*\(|\{\s*$/m

/** Splits a line into its commands, without their redirections. */
function commandsOfLine(line: string, variables: Map<string, string>): string[][] {
  const commands: string[][] = [[]]
  let redirected = false
  const entries = parse(line.replace(/\$\([^()]*\)|`[^`]*`/g, UNKNOWN), name => variables.get(name) ?? UNKNOWN)
  for (const entry of entries) {
    const words = commands.at(-1) ?? []
    if (redirected) redirected = false
    else if (typeof entry === 'string') words.push(entry)
    else if ('comment' in entry) break
    // A wildcard in an option or a variable matches no file, so the shell leaves it as it is.
    else if (entry.op === 'glob') words.push(/^-|^\w+=/.test(entry.pattern) ? entry.pattern : UNKNOWN)
    else if (/[<>]/.test(entry.op)) {
      redirected = true
      if (/^[12]$/.test(words.at(-1) ?? '')) words.pop()
    } else commands.push([])
  }
  return commands
}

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

function commandsOf(script: string, stepVariables: Map<string, string>): LoggedCommand[] {
  const known = new Map(stepVariables)
  const exported: Record<string, string> = {}
  const commands: LoggedCommand[] = []
  let folder: string | undefined
  for (const line of script.replace(/\\\n/g, '').split('\n')) {
    for (const words of commandsOfLine(line, known)) {
      const [program, path = UNKNOWN] = words
      if (program === 'cd' || program === 'pushd') folder = enter(folder, /^[-~]/.test(path) ? UNKNOWN : path)
      else if (program === 'export' || words.every(word => ASSIGNMENT.test(word))) {
        for (const [, name, value = ''] of words.map(word => ASSIGNMENT.exec(word) ?? [])) {
          if (name) known.set(name, value)
          if (name && program === 'export') exported[name] = value
        }
      } else commands.push(unwrap({ words, folder, variables: { ...exported } }))
    }
  }
  return commands
}

/** The command of a step's script that started a tool. Undefined unless there is just one, and all of it is known. */
export function findInScript(
  script: string,
  stepVariables: Map<string, string>,
  isStartedBy: (words: string[]) => boolean
): LoggedCommand | undefined {
  if (COMPLEX.test(script)) return undefined
  let matches: LoggedCommand[]
  try {
    matches = commandsOf(script, stepVariables).filter(({ words }) => isStartedBy(words))
  } catch {
    // The script is not one of a POSIX shell.
    return undefined
  }
  const [command] = matches
  if (!command || matches.length > 1 || [...command.words, command.folder].join().includes(UNKNOWN)) return undefined
  const variables = Object.entries(command.variables ?? {}).filter(([, value]) => value?.includes(UNKNOWN) === false)
  return { ...command, variables: Object.fromEntries(variables) }
}
