import type { ScriptCommand } from './commands.ts'
import { isWork } from './purpose.ts'

/** What a shell leaves out after a command has failed. */
export interface LeftOut {
  commands: ScriptCommand[]
  /** Whether a loop around the command was cut short. */
  loopEnded: boolean
}

const areInOtherBranches = (a: ScriptCommand, b: ScriptCommand): boolean =>
  a.branches.some(([statement, branch]) => b.branches.some(other => other[0] === statement && other[1] !== branch))

/** Whether a command stands in the branch that a condition takes only when it succeeds. */
function needsSuccessOf({ condition, branches }: ScriptCommand, later: ScriptCommand): boolean {
  const [statement, first] = branches.at(-1) ?? []
  const branch = later.branches.find(([other]) => other === statement)?.[1]
  return condition !== undefined && branch !== undefined && (branch === first) === (condition === 'plain')
}

/** Whether the commands that handle a failure, up to the next piece of work, end the script. */
function handlerExits(failed: ScriptCommand, following: ScriptCommand[]): boolean {
  const nextWork = following.findIndex(isWork)
  return following
    .slice(0, nextWork < 0 ? undefined : nextWork)
    .some(
      ({ words: [program = ''], stopsOnError, joinedBy }) =>
        /^(?:exit|break)$/.test(program) ||
        (program === 'wait' && failed.joinedBy === '&' && stopsOnError && joinedBy === ';')
    )
}

/** Follows a script from a command that failed. */
export function leftOutAfter(failed: ScriptCommand, commands: ScriptCommand[]): LeftOut {
  const rest = commands.slice(commands.indexOf(failed))
  // The stages of a pipeline all run. A failure then skips the rest of its `&&` list.
  const pipelineEnd = Math.max(
    0,
    rest.findIndex(({ joinedBy }) => joinedBy !== '|')
  )
  const listEnd = Math.max(
    0,
    rest.findIndex(({ joinedBy }) => joinedBy !== '|' && joinedBy !== '&&')
  )
  const afterList = rest.slice(listEnd + 1).filter(later => failed.condition ?? !areInOtherBranches(failed, later))
  const reached = afterList.filter(later => !needsSuccessOf(failed, later))
  // `set -e` ignores a failure inside a condition, or before `&&` or `||`.
  const shellStops = failed.stopsOnError && !failed.condition && rest[pipelineEnd]?.joinedBy === ';'
  const exits = handlerExits(failed, reached)
  // An `exit` after a loop or at the script's end only passes on the result.
  const exitsInLoop =
    exits &&
    handlerExits(
      failed,
      reached.filter(({ inLoop }) => inLoop)
    )
  const afterwards = shellStops || exits ? afterList : afterList.filter(later => needsSuccessOf(failed, later))
  return {
    commands: [...rest.slice(pipelineEnd + 1, listEnd + 1), ...afterwards],
    loopEnded: failed.inLoop && (shellStops || exitsInLoop)
  }
}
