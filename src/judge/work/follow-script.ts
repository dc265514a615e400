import {
  argvOf,
  optionsAfter,
  type Branch,
  type Command,
  type Script,
  type ShellOptions
} from '../../read/shell/script.ts'
import {
  announcesResult,
  kindOf,
  plainCommandsOf,
  programName,
  readsExitCode,
  variablesOf,
  VariableUses,
  type Effect
} from './command-kinds.ts'
import type { WorkState } from './node.ts'

/** Follows a script as the shell would, given the commands that failed, to find what became of each other command. */

export interface Fate {
  command: Command
  state: WorkState
  effect: Effect
  /** Whether leaving it out loses nothing. */
  harmless: boolean
  /** Whether it may fail without a line in the log. */
  isSilent: boolean
  isAfterFailure: boolean
  /** Whether it is in a branch that the failure may have decided. */
  handlesFailure?: boolean
}

export interface FollowedScript {
  fates: Fate[]
  /** Whether a failure may have ended a loop before its last round. */
  cutLoop: boolean
  /** False if the script ignores the failures, so that something else must have failed the step. */
  passesFailureOn: boolean
}

/** `unaffected` is the result that a command would have had without the failure. */
type Result = 'unaffected' | 'unknown' | 'failed'
const RESULTS: Result[] = ['unaffected', 'unknown', 'failed']
const STATES: WorkState[] = ['ran', 'unknown', 'skipped']
/** The state of what runs only if a condition succeeds, by that condition's result. */
const STATE_OF_THEN: Record<Result, WorkState> = { unaffected: 'ran', unknown: 'unknown', failed: 'skipped' }
const worstOf = <T>(order: T[], values: (T | undefined)[]): T =>
  order.findLast(value => values.includes(value)) ?? (order[0] as T)

/** A failure of these commands says nothing about a change. A bare assignment has the empty name. */
const NO_CHECK = /^(?:|:|true|false|echo|printf|cd|pushd|popd|mkdir|rm|wait|read|tee|kill)$/

/** The scope that each of these commands ends early. */
const JUMPS = { exit: 'shell', return: 'function', break: 'loop', continue: 'round' } as const
type Left = (typeof JUMPS)[keyof typeof JUMPS]

/** What the shell holds. It is copied for each branch and subshell. */
interface Shell extends ShellOptions {
  isAfterFailure: boolean
  /** The variables that were set after a failure, and so may tell of it. */
  affected: string[]
  /** What a failure has made the shell leave, with the state of the commands that remain in it. */
  left: Partial<Record<Left, WorkState>>
}

/** Where a part stands in the script. */
interface Position {
  state: WorkState
  /** Whether it is reached only because of a failure. */
  handlesFailure?: boolean
  /** Set in a condition, where `set -e` does not apply. */
  condition?: { effect: Effect; isAnnounced: boolean; isIf: boolean; isAsserted?: boolean }
  /** Whether its result becomes that of the script, or is read by the next command. */
  resultIsUsed?: Effect
  /** Whether it is in a subshell whose failure is recorded, so that ending that shell does not end the step. */
  isEndRecorded?: boolean
}

class Follower {
  readonly fates: Fate[] = []
  cutLoop = false
  /** Whether an `exit` of the script's own shell may have passed a failure on. */
  exited = false
  private readonly variables: VariableUses

  constructor(
    script: Script,
    public shell: Shell,
    private readonly failed: ReadonlySet<Command>,
    private readonly othersMayHaveFailed: boolean
  ) {
    this.variables = new VariableUses(script)
  }

  follow(script: Script, at: Position): Result {
    switch (script.kind) {
      case 'command':
        return this.stopOnError(this.command(script, at), at)
      case 'sequence':
        return this.sequence(script.parts, at)
      case 'branch':
        return this.branch(script, at)
      case 'pipeline':
        return this.pipeline(script.stages, script.negated, at)
      case 'loop':
        return this.loop(script.body, at)
      case 'function':
        return this.stopOnError(this.leaving('function', this.follow(script.body, at)), at)
      case 'background':
        this.subshell(script.body, { ...at, resultIsUsed: 'recorded', condition: undefined })
        return 'unaffected'
      case 'unreadable':
        return this.shell.isAfterFailure ? 'unknown' : 'unaffected'
      default: {
        // An inner shell obeys its own `set -e`, even if its command is inside a condition.
        const inner = script.options && { ...at, condition: undefined, resultIsUsed: this.effectAt(at) }
        return this.stopOnError(this.subshell(script.body, inner ?? at, script.options), at)
      }
    }
  }

  private effectAt({ condition, resultIsUsed = 'nothing', isEndRecorded }: Position): Effect {
    const effect = condition?.effect ?? (resultIsUsed !== 'recorded' && this.shell.errexit ? 'ends' : resultIsUsed)
    return effect === 'ends' && isEndRecorded ? 'recorded' : effect
  }

  private command(command: Command, at: Position): Result {
    const inner = command.substitutions.map(script => this.follow(script, this.inSubstitution(command, at)))
    const { shell } = this
    const state = worstOf(STATES, [at.state, ...Object.values(shell.left)])
    const [kind, effect, program] = [kindOf(command), this.effectAt(at), programName(command)]
    const checksWork = kind === 'check' && this.variables.looksAtWork(command)
    // A program whose failure the script acts on is a check, as in `ls out.json || exit 1`.
    const isAsserted = at.condition?.isAsserted && !NO_CHECK.test(program)
    const harmless = (kind === 'harmless' && !isAsserted) || (kind === 'check' && (!checksWork || effect === 'nothing'))
    const isSilent = (kind === 'check' || command.isMuted) && !at.condition?.isAnnounced
    const { isAfterFailure } = shell
    const isFailed = this.failed.has(command)
    const facts = { effect, harmless, isSilent, isAfterFailure, handlesFailure: at.handlesFailure }
    this.fates.push({ command, state: isFailed ? 'ran' : state, ...facts })
    if (program === 'set') Object.assign(shell, optionsAfter(argvOf(command), shell))
    shell.isAfterFailure ||= isFailed
    if (isFailed) return 'failed'
    if (!isAfterFailure || state === 'skipped') return 'unaffected'

    const readsFailure = readsExitCode(command) || variablesOf(command).some(name => shell.affected.includes(name))
    shell.affected = [...shell.affected, ...command.assignments.map(({ name }) => name)]
    if (Object.hasOwn(JUMPS, program)) return this.jump(JUMPS[program as keyof typeof JUMPS], readsFailure, state, at)
    if (program === '') return worstOf(RESULTS, inner)
    const mayTellOfFailure =
      kind === 'harmless'
        ? program === 'wait' || (program === 'false' && at.handlesFailure)
        : kind === 'check'
          ? checksWork || readsFailure
          : at.condition?.isIf || this.othersMayHaveFailed
    return mayTellOfFailure ? 'unknown' : 'unaffected'
  }

  /** A substitution's result counts only where it is assigned. */
  private inSubstitution({ words }: Command, at: Position): Position {
    const effect = words.length === 0 ? this.effectAt(at) : 'nothing'
    return { ...at, condition: { effect, isAnnounced: false, isIf: false } }
  }

  /** An `exit`, `return` or `break` that would have run even without the failure skips no planned work. */
  private jump(left: Left, readsFailure: boolean, state: WorkState, { handlesFailure }: Position): Result {
    if (handlesFailure) this.leave(left, state === 'ran' ? 'skipped' : 'unknown')
    const givesResult = (left === 'shell' || left === 'function') && (handlesFailure || readsFailure)
    this.exited ||= givesResult && left === 'shell'
    return givesResult ? 'unknown' : 'unaffected'
  }

  private leave(left: Left, state: WorkState): void {
    this.shell.left = { ...this.shell.left, [left]: worstOf(STATES, [state, this.shell.left[left]]) }
  }

  /** Ends a scope. If a failure made the shell leave it early, its last command does not give its result. */
  private leaving(scope: Left, result: Result): Result {
    const { [scope]: state, ...others } = this.shell.left
    this.shell.left = others
    return worstOf(RESULTS, [result, state && (state === 'skipped' ? 'failed' : 'unknown')])
  }

  private stopOnError(result: Result, { condition }: Position): Result {
    if (result !== 'unaffected' && this.shell.errexit && !condition)
      this.leave('shell', result === 'failed' ? 'skipped' : 'unknown')
    return result
  }

  private sequence(parts: Script[], at: Position): Result {
    const results = parts.map((part, index) => {
      const next = parts[index + 1]
      const [first] = plainCommandsOf(next?.kind === 'branch' ? next.condition : next)
      const resultIsUsed = !next ? at.resultIsUsed : first && readsExitCode(first) ? 'recorded' : undefined
      return this.follow(part, { ...at, resultIsUsed })
    })
    return results.at(-1) ?? 'unaffected'
  }

  private branch(branch: Branch, at: Position): Result {
    const { condition, onSuccess, onFailure, isList } = branch
    let effect = this.variables.effectOfCondition(branch)
    const isAsserted = effect !== 'nothing'
    if (effect === 'nothing' && isList && !onFailure) effect = at.condition?.effect ?? at.resultIsUsed ?? effect
    const isAnnounced = announcesResult(branch) || (isList && Boolean(at.condition?.isAnnounced))
    const result = this.follow(condition, { ...at, condition: { effect, isAnnounced, isIf: !isList, isAsserted } })

    const before = this.shell
    const followArm = (arm: Script | undefined, state: WorkState): [Result | undefined, Shell] => {
      this.shell = { ...before }
      const handlesFailure = at.handlesFailure || result !== 'unaffected'
      const inArm = { ...at, handlesFailure, state: worstOf(STATES, [state, at.state]) }
      return [arm ? this.follow(arm, inArm) : undefined, this.shell]
    }
    const [success, afterSuccess] = followArm(onSuccess, STATE_OF_THEN[result])
    const [failure, afterFailure] = followArm(onFailure, result === 'unknown' ? 'unknown' : 'ran')
    this.shell = result === 'failed' ? afterFailure : eitherOf(afterSuccess, afterFailure)
    return worstOf(RESULTS, [success, failure, isList && !onFailure ? result : undefined])
  }

  private pipeline(stages: Script[], negated: boolean, at: Position): Result {
    const counted = (index: number): boolean => this.shell.pipefail || index === stages.length - 1
    const results = stages.map((stage, index) => {
      const effect = counted(index) ? this.effectAt(at) : 'nothing'
      const inStage = { ...at, condition: { isAnnounced: false, isIf: false, ...at.condition, effect } }
      // A stage that is a whole script heeds `set -e` inside.
      const result = this.subshell(stage, stage.kind === 'command' ? inStage : at)
      return counted(index) ? result : undefined
    })
    const result = worstOf(RESULTS, results)
    return negated ? (result === 'unaffected' ? result : 'unknown') : this.stopOnError(result, at)
  }

  private loop(body: Script, at: Position): Result {
    const wasLeft = Object.keys(this.shell.left).length > 0
    const start = this.fates.length
    const result = this.follow(body, at)
    this.leaving('round', result)
    const doesWork = this.fates.slice(start).some(({ harmless }) => !harmless)
    this.cutLoop ||= doesWork && !wasLeft && Object.keys(this.shell.left).length > 0
    this.leaving('loop', result)
    return result
  }

  private subshell(body: Script, at: Position, options?: ShellOptions): Result {
    const { shell: outer, exited } = this
    const state = worstOf(STATES, [at.state, ...Object.values(outer.left)])
    const isEndRecorded = this.effectAt(at) === 'recorded'
    this.shell = { ...outer, ...options, left: {} }
    const result = this.leaving('shell', this.follow(body, { ...at, state, isEndRecorded }))
    this.shell = { ...outer, isAfterFailure: this.shell.isAfterFailure }
    this.exited = exited
    return result
  }
}

/** The shell after one of two branches, with the worse of what each has done. */
function eitherOf(a: Shell, b: Shell): Shell {
  return {
    errexit: a.errexit || b.errexit,
    pipefail: a.pipefail || b.pipefail,
    isAfterFailure: a.isAfterFailure || b.isAfterFailure,
    affected: [...new Set([...a.affected, ...b.affected])],
    left: { ...a.left, ...b.left }
  }
}

/** With `othersMayHaveFailed`, any command after the first failure may have failed too. */
export function followScript(
  script: Script,
  options: ShellOptions,
  failed: ReadonlySet<Command>,
  othersMayHaveFailed = false
): FollowedScript {
  const shell = { ...options, isAfterFailure: false, affected: [], left: {} }
  const follower = new Follower(script, shell, failed, othersMayHaveFailed)
  const result = follower.follow(script, { state: 'ran', resultIsUsed: 'ends' })
  const { fates, cutLoop, exited } = follower
  return { fates, cutLoop, passesFailureOn: result !== 'unaffected' || exited || 'shell' in follower.shell.left }
}
