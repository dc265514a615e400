import type { LoggedStep } from '../../model/logged-step.ts'
import { quote } from '../../text/phrases.ts'
import { launchedBy, lineOf } from '../../read/shell/launchers.ts'
import { argvOf, type Command } from '../../read/shell/script.ts'
import type { WorkNode } from './node.ts'
import { hidesCommands, keepsGoing, targetsOf } from './step-script.ts'
import type { GreenProof, StartedRun } from './test-commands.ts'

/** What a script or driver that the log does not show would have done after its tests. */

/** The runner and a tool's own exit take less than this, so a green step that takes longer runs something more. */
const QUIET_WORK_MS = 2000

/** Undefined if there is no green step. */
export function proofFrom(green: LoggedStep | undefined, step: LoggedStep): GreenProof | undefined {
  if (!green) return undefined
  const printed = new Set(step.afterTests?.lines.map(({ shape }) => shape))
  const ranNoMoreTests = green.harnesses.length <= step.harnesses.length
  const { afterTests: after, afterTestsMs = 0 } = green
  const printedNoMore = after !== undefined && !after.overflowed && after.lines.every(({ shape }) => printed.has(shape))
  const tookNoLonger = afterTestsMs <= 2 * (step.afterTestsMs ?? Infinity) + QUIET_WORK_MS
  return { ranNoMoreTests, didNothingMore: ranNoMoreTests && printedNoMore && tookNoLonger }
}

/** `-k` goes on to other targets, but never within the recipe that failed. */
function goesOn(command: Command, { signs }: LoggedStep): boolean {
  const [target, another] = targetsOf(command)
  // make names a failed target as `[Makefile:2: check]`. Old versions write `[check]`.
  const isOnlyRecipe = !another && signs.some(({ text }) => text.replaceAll('[', ' ').includes(` ${target}] Error `))
  return keepsGoing(command) && !isOnlyRecipe
}

export function restOfWrapper(run: StartedRun, step: LoggedStep, green: GreenProof | undefined): WorkNode[] {
  const argv = argvOf(run.command)
  // Output that was saved by hand has no script, and is all that was given to judge.
  const isBareOutput = step.title === '' && step.exitCode === undefined
  const wasReadByRun = launchedBy(argv).some(words => words.join(' ') === run.sessions.at(-1)?.endsScript)
  if (!run.isWrapper || wasReadByRun) return []
  const name = argv.join('') ? `the rest of ${quote(argv.join(' '))}` : 'the commands after the tests'
  if (hidesCommands(run.command))
    return [{ name, state: 'unknown', doubt: 'It is told not to show what it runs.', remedy: 'drop its `--silent`' }]
  if (green ? green.didNothingMore : !run.failed || isBareOutput || goesOn(run.command, step)) return []
  const mayGoOn = /^g?make\b/.test(lineOf(argv)) && !keepsGoing(run.command)
  const remedy = `${mayGoOn ? 'use `make -k` if other targets follow, or ' : ''}start the test tool from the step itself`
  if (green && step.harnesses.length > 0) return [{ name, state: 'skipped', remedy }]
  const doubt = 'The log does not show what it runs after these tests, and neither does a green run of the base.'
  return [{ name, state: 'unknown', doubt, remedy }]
}
