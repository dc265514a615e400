import { referencesOf } from '../../evidence/difference.ts'
import { namesChecks, namesHousekeeping } from '../../evidence/kinds-of-work.ts'
import { commandsOf, type ScriptCommand } from '../../evidence/script/commands.ts'
import { leftOutAfter } from '../../evidence/script/flow.ts'
import { isBuild, isWork, purposeOf } from '../../evidence/script/purpose.ts'
import type { LoggedStep } from '../../model/logged-step.ts'
import { count, quote } from '../../model/phrases.ts'
import type { TestSession } from '../../model/tests.ts'
import type { RedJob } from './doubt.ts'

const textOf = ({ words }: ScriptCommand): string => words.join(' ')
const mentionsTests = (command: ScriptCommand): boolean => /test|spec/i.test(purposeOf(command))

const startsProgram = ({ words }: ScriptCommand, program: string | undefined): boolean =>
  words.some(word => word.replace(/^.*\/|-?\d+$/g, '') === program)

/**
 * The tool of each test command that ran. One command may run many packages or files, each a session with its label in
 * its scope, so those add no command of their own.
 */
function programsStarted({ title }: LoggedStep, sessions: TestSession[]): string[] {
  const ofStep = sessions.filter(
    ({ origin, source, entry }) => origin === 'log' && source === title && entry === undefined
  )
  const isFurtherPart = ({ scope, harness }: TestSession, previous: TestSession | undefined): boolean =>
    harness === previous?.harness && scope !== previous.scope && !/^(?:\nrun \d+)?$/.test(scope.slice(title.length))
  return ofStep.filter((session, index) => !isFurtherPart(session, ofStep[index - 1])).map(({ harness }) => harness)
}

/** The command that started the last of these programs. The log does not say, so the likeliest is taken. */
function commandOfLast(programs: string[], work: ScriptCommand[]): ScriptCommand | undefined {
  const program = programs.at(-1)
  const byName = work.filter(command => startsProgram(command, program))
  const running = work.filter(command => !isBuild(command))
  const candidates =
    [
      // A build tool starts tests with one of its subcommands.
      byName.filter(({ words }) => words.includes('test')),
      byName,
      running.filter(command => mentionsTests(command) || command.words[0]?.includes('/')),
      work.filter(mentionsTests),
      work.filter(command => namesChecks(purposeOf(command))),
      running,
      work.slice(-1)
    ].find(({ length }) => length > 0) ?? []
  const started = byName.length > 0 ? programs.filter(other => other === program).length : programs.length
  return candidates[Math.min(Math.max(1, started), candidates.length) - 1]
}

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
function skippedInScripts(step: LoggedStep, programs: string[], testsFailed: boolean): string[] {
  const { script = [], shell = '', packageScripts = [] } = step
  const commands = commandsOf(script, shell)
  const work = commands.filter(isWork)
  const failed = testsFailed
    ? commandOfLast(programs, work)
    : (work.find(command => /tsc|type/.test(textOf(command))) ?? work[0])
  const inPackages = packageScripts.flatMap((line, index) => {
    const inner = commandsOf([line], 'sh')
    const innerWork = inner.filter(isWork)
    // A script that was followed by as many others as it has commands may have started them all.
    if (packageScripts.length - 1 - index >= innerWork.length) return []
    return skippedAfter(testsFailed ? commandOfLast(programs, innerWork) : innerWork[0], inner, step)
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
  const inScript = skippedInScripts(step, programsStarted(step, execution.sessions), testsFailed)
  if (inScript.length > 0) return inScript
  // Other shards run other programs.
  const sameJob = context.evidence.base.map(run => ({
    ...run,
    executions: run.executions.filter(({ job }) => job === execution.job)
  }))
  return skippedByGreenStep(step, referencesOf(step, [execution], sameJob).green[0])
}
