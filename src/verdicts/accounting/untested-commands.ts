import { referencesOf } from '../../evidence/difference.ts'
import { namesHousekeeping } from '../../evidence/kinds-of-work.ts'
import { commandsOf, type ScriptCommand } from '../../evidence/script/commands.ts'
import { leftOutAfter } from '../../evidence/script/flow.ts'
import { isWork } from '../../evidence/script/purpose.ts'
import type { LoggedStep } from '../../model/logged-step.ts'
import { count, quote } from '../../model/phrases.ts'
import type { TestSession } from '../../model/tests.ts'
import type { RedJob } from './doubt.ts'
import { commandOfLast, sessionsOf } from './failed-command.ts'

const textOf = ({ words }: ScriptCommand): string => words.join(' ')

/** Without `-k`, make stops at the first of its targets that fails. */
function skippedTargets({ words: [program = '', ...rest] }: ScriptCommand, { signs }: LoggedStep): string[] {
  if (!/^g?make$/.test(program) || rest.some(word => /^(?:-[a-z]*[ki][a-z]*|--keep-going)$/.test(word))) return []
  const failedAt = rest.findIndex(target => signs.some(({ text }) => text.includes(` ${target}] Error `)))
  return (failedAt < 0 ? [] : rest.slice(failedAt + 1))
    .filter(target => /^[a-z][\w-]*$/.test(target) && !namesHousekeeping(target))
    .map(target => `the target ${quote(target)}`)
}

function skippedAfter(failed: ScriptCommand | undefined, commands: ScriptCommand[], step: LoggedStep): string[] {
  if (!failed) return []
  const leftOut = leftOutAfter(failed, commands)
  const skipped = [
    ...skippedTargets(failed, step),
    ...leftOut.commands.filter(isWork).map(command => `the command ${quote(textOf(command))}`)
  ]
  return skipped.length === 0 && leftOut.loopEnded ? ["the rest of the script's loop"] : skipped
}

/** The commands that did not run in the step's script, or in a package's script that it started. */
function skippedInScripts(step: LoggedStep, sessions: TestSession[], testsFailed: boolean): string[] {
  const { script = [], shell = '', packageScripts = [] } = step
  const commands = commandsOf(script, shell)
  const work = commands.filter(isWork)
  const failed = testsFailed
    ? commandOfLast(sessions, work)
    : (work.find(command => /tsc|type/.test(textOf(command))) ?? work[0])
  const inPackages = packageScripts.flatMap((line, index) => {
    const inner = commandsOf([line], 'sh')
    const innerWork = inner.filter(isWork)
    // A script that was followed by as many others as it has commands may have started them all.
    if (packageScripts.length - 1 - index >= innerWork.length) return []
    return skippedAfter(testsFailed ? commandOfLast(sessions, innerWork) : innerWork[0], inner, step)
  })
  return [...inPackages, ...skippedAfter(failed, commands, step)]
}

/** What the step went on to do when it was green, which also shows what is inside the scripts that it calls. */
function skippedByGreenStep(step: LoggedStep, green: LoggedStep | undefined): string[] {
  if (!green || step.harnesses.length === 0) return []
  const missing = green.harnesses.length - step.harnesses.length
  if (missing > 0) return [count(missing, 'other test program')]
  const wentOn = green.afterTests.length === 0 || green.afterTests.some(hash => step.afterTests.includes(hash))
  return wentOn || missing < 0 ? [] : ['the commands after the tests']
}

/** The commands of a failed step that did not run because its tests or its type check failed. */
export function untestedCommands({ execution, failures, context }: RedJob): string[] {
  const step = execution.loggedSteps?.find(({ failed }) => failed)
  const testsFailed = failures.some(({ problem }) => problem.test !== null)
  if (!step || !(testsFailed || failures.some(({ problem }) => problem.cause === 'build'))) return []
  const inScript = skippedInScripts(step, sessionsOf(step, execution.sessions), testsFailed)
  if (inScript.length > 0) return inScript
  // Other shards run other programs.
  const sameJob = context.evidence.base.map(run => ({
    ...run,
    executions: run.executions.filter(({ job }) => job === execution.job)
  }))
  return skippedByGreenStep(step, referencesOf(step, [execution], sameJob).green[0])
}
