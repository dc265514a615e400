import type { LoggedStep } from '../../model/logged-step.ts'
import type { DeclaredStep } from '../../model/run.ts'
import { quote } from '../../text/phrases.ts'
import { argvOf, commandsOf, isUnreadable, type Command } from '../../read/shell/script.ts'
import { kindOfAction } from '../../read/tools/known-programs.ts'
import { kindOf } from './command-kinds.ts'
import { followScript, type Fate, type FollowedScript } from './follow-script.ts'
import { unvouched, type WorkNode } from './node.ts'
import { scriptOfStep, type StepScript } from './step-script.ts'
import { commandsOfRuns, isNamedTool, type TestRun } from './test-commands.ts'
import { proofFrom, restOfWrapper } from './wrappers.ts'

/** The commands of one step, as nodes of the planned work. */

const GO_ON = 'let the script go on after the failure, as with `|| status=1` there and `exit $status` at its end'

const nameOf = (command: Command): string => `the command ${quote(argvOf(command).join(' '))}`
const unknown = (name: string, doubt: string, remedy?: string): WorkNode => ({ name, state: 'unknown', doubt, remedy })

/** Whether a step is known to say nothing about a change, by the action or the commands that it ran. */
export function isHarmlessStep(step: LoggedStep): boolean {
  if (step.harnesses.length > 0) return false
  if (step.harmless !== undefined) return step.harmless
  if ((step.script?.length ?? 1) === 1 && kindOfAction(step.title)) return true
  // The runner's own steps have no title.
  if (step.shell === undefined) return step.title === ''
  const read = scriptOfStep(step)
  return (
    !isUnreadable(read.script) &&
    followScript(read.script, read.options, new Set()).fates.every(({ harmless }) => harmless)
  )
}

export const isHarmlessDeclaredStep = ({ isRuledOut, uses, script, shell, name }: DeclaredStep): boolean =>
  isRuledOut ||
  isHarmlessStep({ title: uses ?? script?.[0] ?? name, script, shell, failed: false, harnesses: [], signs: [] })

/** Whether a command's own failure would end the step with the exit code that the known failure gives it anyway. */
const sharesExitCode = ({ state, harmless, effect, isAfterFailure }: Fate): boolean =>
  state === 'ran' && !harmless && (effect === 'recorded' || (effect === 'ends' && isAfterFailure))

function nodeOf(fate: Fate): WorkNode {
  const { command, state, harmless } = fate
  const name = nameOf(command)
  if (sharesExitCode(fate) && fate.isSilent)
    return unknown(name, 'It fails without a word and shares the exit code.', 'give it a step of its own')
  const doubt = state === 'unknown' ? 'Whether it ran depends on a result that the log does not show.' : undefined
  return { name, state, harmless, doubt, remedy: GO_ON }
}

/** What became of a script's commands, apart from those that are known to have run. */
export function nodesOfScript(read: StepScript, { fates, cutLoop }: FollowedScript, ran: Command[]): WorkNode[] {
  return [
    ...(isUnreadable(read.script)
      ? [unknown('the rest of the script', 'Its syntax is not understood, or the log cuts it short.')]
      : []),
    ...fates.filter(({ command }) => !ran.includes(command)).map(nodeOf),
    ...(cutLoop ? [{ name: "the rest of the script's loop", state: 'skipped' as const, remedy: GO_ON }] : [])
  ]
}

/** A script that was stopped from outside got no further than its last failure, whatever it meant to do next. */
function afterStop(fates: Fate[], failed: Command[]): Fate[] {
  const stoppedAt = fates.findLastIndex(({ command }) => failed.includes(command))
  return fates.map((fate, index) => (index > stoppedAt ? { ...fate, state: 'skipped' } : fate))
}

export interface StepCommands {
  nodes: WorkNode[]
  /** The commands that are taken to have failed. */
  failed: Command[]
  /** The other commands that may have failed the step too, so that only their output can tell. */
  others: Fate[]
}

/** `runs` are the tests that a failed step ran, and `green` is the same step where it last succeeded. */
export function commandsOfFailedStep(
  step: LoggedStep,
  runs: TestRun[],
  green: LoggedStep | undefined,
  hasReports = false
): StepCommands {
  const read = scriptOfStep(step)
  const proof = proofFrom(green, step)
  const started = commandsOfRuns(runs, read.script, proof)
  const ran = started.map(({ command }) => command)
  const commands = commandsOf(read.script)
  const testsFailed = runs.some(({ failed }) => failed)
  // Where no test failed, any command after the last tests may have.
  const afterTests = commands
    .slice(commands.findLastIndex(command => ran.includes(command)) + 1)
    .filter(({ isInTrap }) => !isInTrap)
  const failed = testsFailed
    ? started.filter(run => run.failed).map(({ command }) => command)
    : afterTests.filter(command => kindOf(command) !== 'harmless' && kindOf(command) !== 'check').slice(0, 1)
  if (failed.length === 0 && !isUnreadable(read.script))
    return {
      nodes: [unknown('the rest of the script', 'The log does not show which command failed.')],
      failed,
      others: []
    }

  const showsOtherFailure = !testsFailed || step.signs.some(({ echo }) => !echo)
  const followed = followScript(read.script, read.options, new Set(failed), showsOtherFailure)
  if (step.stopped) followed.fates = afterStop(followed.fates, failed)
  const lastOfEachCommand = [...new Map(started.map(run => [run.command, run])).values()]
  const moreScripts = (green?.packageScripts?.length ?? 0) > (step.packageScripts?.length ?? 0)
  const unsure = started.flatMap(({ command, orFrom }) =>
    orFrom && followed.fates.some(fate => fate.command === orFrom && fate.state !== 'ran')
      ? unknown(
          nameOf(orFrom),
          `The log does not show whether it or ${nameOf(command)} ran these tests, and neither does a green run of the base.`,
          'give it a step of its own'
        )
      : []
  )
  const nodes = [
    ...unsure.slice(0, 1),
    ...nodesOfScript(read, followed, [...ran, ...failed]),
    ...lastOfEachCommand
      .filter(({ command }) => failed.includes(command))
      .flatMap(run => restOfWrapper(run, step, proof)),
    ...(moreScripts ? [{ name: 'a further script of the package', state: 'skipped' as const }] : [])
  ]
  const isFailureIgnored = !followed.passesFailureOn && !step.stopped
  if (isFailureIgnored && nodes.flatMap(unvouched).length === 0)
    nodes.push(
      unknown('the rest of the script', 'The script ignores the known failure, so something else failed the step.')
    )
  const others = followed.fates.filter(fate => sharesExitCode(fate) && ![...ran, ...failed].includes(fate.command))
  // This command's output is not in the log. The tests that the log shows may be the other command's, and then this
  // one's result is unknown.
  const muted = ran.find(({ isMuted }) => isMuted)
  if (muted && others.some(({ command }) => isNamedTool(command)))
    nodes.push(
      unknown(nameOf(muted), 'Its output goes to a file, and it shares the exit code.', 'give it a step of its own')
    )
  // Two commands that each run many packages or files may read as one run.
  const mayBeShown = hasReports || runs.some(({ sessions }) => sessions.length > 1)
  const unseen = others.find(({ command }) => isNamedTool(command) && !started.some(run => run.orFrom === command))
  if (unseen && !muted && !mayBeShown && !unseen.isSilent)
    nodes.push(
      unknown(
        nameOf(unseen.command),
        'No log or report has its results, and it shares the exit code.',
        'give it a step of its own'
      )
    )
  return { nodes, failed, others }
}
