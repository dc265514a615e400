import { textOf, type Word } from './words.ts'

/** A shell script, reduced to what decides which of its commands run. */
export type Script = Command | Sequence | Branch | Pipeline | Loop | Scope | Unreadable

export interface Assignment {
  name: string
  value: Word
}

export interface Command {
  kind: 'command'
  /** Empty if it only assigns. `[[`, `((` and `case` count as programs that test their arguments. */
  words: Word[]
  assignments: Assignment[]
  /** The scripts of its `$(…)` and `<(…)`, which run before it. */
  substitutions: Script[]
  /** Whether its standard output goes to a file or into a substitution, and not to the log. */
  isMuted: boolean
  /** Whether it stands in a `trap`, and so runs when the shell ends. */
  isInTrap?: boolean
}

export interface Sequence {
  kind: 'sequence'
  parts: Script[]
}

/** An `if`, one arm of a `case`, `a && b` or `a || b`. */
export interface Branch {
  kind: 'branch'
  condition: Script
  onSuccess?: Script
  onFailure?: Script
  /** For `&&` and `||`, whose result is the condition's where no branch is taken. */
  isList: boolean
}

export interface Pipeline {
  kind: 'pipeline'
  stages: Script[]
  negated: boolean
}

export interface Loop {
  kind: 'loop'
  body: Script
}

/** A script that an `exit` or `return` in it ends. A `shell` is a further shell, with options of its own. */
export interface Scope {
  kind: 'subshell' | 'background' | 'function' | 'shell'
  body: Script
  options?: ShellOptions
}

/** Syntax that is not understood. It may run anything. */
export interface Unreadable {
  kind: 'unreadable'
}

export interface ShellOptions {
  errexit: boolean
  pipefail: boolean
}

export const NO_OPTIONS: ShellOptions = { errexit: false, pipefail: false }

/** The options after these arguments of `set`, or of a shell itself. */
export function optionsAfter(args: string[], before = NO_OPTIONS): ShellOptions {
  const options = { ...before }
  args.forEach((word, index) => {
    if (!/^[-+][a-zA-Z]+$/.test(word)) return
    const named = word.includes('o') ? args[index + 1] : undefined
    if (word.includes('e') || named === 'errexit') options.errexit = word.startsWith('-')
    if (named === 'pipefail') options.pipefail = word.startsWith('-')
  })
  return options
}

export const argvOf = ({ words }: Command): string[] => words.map(textOf)

export function childrenOf(script: Script): Script[] {
  switch (script.kind) {
    case 'command':
      return script.substitutions
    case 'sequence':
      return script.parts
    case 'branch':
      return [script.condition, script.onSuccess ?? [], script.onFailure ?? []].flat()
    case 'pipeline':
      return script.stages
    case 'unreadable':
      return []
    default:
      return [script.body]
  }
}

/** Every part of a script, each after the parts inside it. That is the order in which commands start. */
export const partsOf = (script: Script): Script[] => [...childrenOf(script).flatMap(partsOf), script]

export const commandsOf = (script: Script): Command[] => partsOf(script).filter(part => part.kind === 'command')

export const isUnreadable = (script: Script): boolean => partsOf(script).some(({ kind }) => kind === 'unreadable')
