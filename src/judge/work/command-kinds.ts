import { memoize } from '../../model/collections.ts'
import { launchedBy } from '../../read/shell/launchers.ts'
import { argvOf, childrenOf, commandsOf, type Branch, type Command, type Script } from '../../read/shell/script.ts'
import { variablesReadBy } from '../../read/shell/words.ts'
import { kindOfProgram, type ProgramKind } from '../../read/tools/known-programs.ts'

/** What can be told of a script's commands without following it. */

/** What a command's failure does to its step: it `ends` it at once, is `recorded` for the end, or does `nothing`. */
export type Effect = 'ends' | 'recorded' | 'nothing'

const TESTS_WORDS = /^(?:test|\[\[?|\(\(|case)$/
/** The operators of `test` that look only at their operands' text. */
const TEXT_OPERATOR = /^-(?:z|n|a|o|eq|ne|lt|le|gt|ge)$/

export const programName = (command: Command): string => argvOf(command)[0] ?? ''

/** Undefined for a program that is not known. */
export const kindOf = memoize((command: Command): ProgramKind | undefined =>
  command.words.length === 0 ? 'harmless' : kindOfProgram(launchedBy(argvOf(command))[0] ?? [])
)

export const variablesOf = ({ words, assignments }: Command): string[] =>
  variablesReadBy([...words, ...assignments.map(({ value }) => value)])

export const readsExitCode = (command: Command): boolean =>
  variablesOf(command).some(name => name === '?' || name === 'PIPESTATUS')

/** The commands that run whenever a script does. */
export const plainCommandsOf = (script: Script | undefined): Command[] =>
  script?.kind === 'command'
    ? [script]
    : script?.kind === 'sequence' || script?.kind === 'function'
      ? childrenOf(script).flatMap(plainCommandsOf)
      : []

/** How a script uses its variables. */
export class VariableUses {
  /** Those that hold a program's output. */
  private readonly outputs = new Set<string>()
  /** Those that are tested or given to `exit`. */
  private readonly results = new Set<string>()

  constructor(script: Script) {
    for (const command of commandsOf(script)) {
      const program = programName(command)
      const holdsOutput = command.substitutions.length > 0 || variablesOf(command).some(name => this.outputs.has(name))
      if (holdsOutput) for (const { name } of command.assignments) this.outputs.add(name)
      if (program === 'read') for (const name of argvOf(command)) this.outputs.add(name)
      if (TESTS_WORDS.test(program) || /^(?:exit|return)$/.test(program))
        for (const name of variablesOf(command)) this.results.add(name)
    }
  }

  /** Whether a check looks at files or at a program's output, and not just at settings and earlier results. */
  looksAtWork(command: Command): boolean {
    return (
      !TESTS_WORDS.test(programName(command)) ||
      command.substitutions.length > 0 ||
      argvOf(command).some(word => /^-[a-zA-Z]{1,2}$/.test(word) && !TEXT_OPERATOR.test(word)) ||
      variablesOf(command).some(name => this.outputs.has(name))
    )
  }

  /** What a failure of an `if` condition does to the step, going by what its branches do. */
  effectOfCondition({ onSuccess, onFailure }: Branch): Effect {
    const arms = [onSuccess, onFailure].map(plainCommandsOf)
    const givesFailure = (program: RegExp): boolean =>
      arms.flat().some(command => program.test(programName(command)) && argvOf(command)[1] !== '0')
    // After a further program, such as a second try, `$?` is the result of that program.
    const notesResult = (command: Command, index: number, arm: Command[]): boolean =>
      command.assignments.some(({ name }) => this.results.has(name)) &&
      !(readsExitCode(command) && arm.slice(0, index).some(earlier => kindOf(earlier) !== 'harmless'))
    if (arms.some(arm => arm.some(notesResult)) || givesFailure(/^(?:return|false)$/)) return 'recorded'
    return givesFailure(/^exit$/) ? 'ends' : 'nothing'
  }
}

/** Whether a branch that acts on its condition also prints something. */
export const announcesResult = ({ onSuccess, onFailure }: Branch): boolean =>
  [onSuccess, onFailure]
    .flatMap(plainCommandsOf)
    .some(command => /^(?:echo|printf)$/.test(programName(command)) && !command.isMuted)
