import type { Execution } from '../../model/execution.ts'
import type { LoggedStep } from '../../model/logged-step.ts'
import type { DeclaredJob } from '../../model/run.ts'
import { quote } from '../../text/phrases.ts'
import { kindOfAction } from '../../read/tools/known-programs.ts'
import { isRunnersStep } from './step-kinds.ts'
import { isRunOf } from '../facts/jobs.ts'
import { isHarmlessDeclaredStep, isHarmlessStep } from './commands.ts'
import type { WorkNode } from './node.ts'

/** The steps that a job skipped after its failure, as nodes of the planned work. */

export const RUN_ANYWAY = 'give it `if: ${{ !cancelled() }}`'
export const NOT_SHOWN = 'Neither the workflow file nor a green run of the base shows what it does.'

/** A step without a name is listed by the action that it uses, and an action's clean-up by the name of its step. */
export const isHarmlessByName = (name: string, { steps }: Execution): boolean =>
  kindOfAction(/^Run (\S+)$/.exec(name)?.[1] ?? '') !== undefined ||
  (isRunnersStep(name) && (!/^P(?:re|ost) /.test(name) || steps.some(step => step.name === name.replace(/^\w+ /, ''))))

/** The record's times are whole seconds, so the output of a quick step may have been given the name of a later one. */
function outputsOf(name: string, { steps, loggedSteps = [] }: Execution): LoggedStep[] {
  const names = steps.slice(steps.findIndex(step => step.name === name)).map(step => step.name)
  const outputs = names.map(later => loggedSteps.filter(step => (step.name ?? step.title) === later))
  return outputs.find(({ length }) => length > 0) ?? []
}

/** Whether a step that this execution's record lists is known to say nothing about a change. */
export function wasHarmless(name: string, execution: Execution): boolean {
  const outputs = outputsOf(name, execution)
  return isHarmlessByName(name, execution) || (outputs.length > 0 && outputs.every(isHarmlessStep))
}

const skippedStep = (name: string, harmless: boolean, isKnown = true): WorkNode => ({
  name: `the step ${quote(name)}`,
  state: 'skipped',
  harmless,
  doubt: isKnown ? undefined : NOT_SHOWN,
  remedy: RUN_ANYWAY
})

/** The steps that GitHub skipped after the first failed one, except those that it also skips when the job is green. */
function skippedInRecord(execution: Execution, green: Execution | undefined, planned: DeclaredJob[]): WorkNode[] {
  const { steps } = execution
  const declared = planned.filter(({ name }) => isRunOf(name, execution.job)).flatMap(job => job.steps)
  const failedAt = steps.findIndex(({ conclusion }) => conclusion !== 'success' && conclusion !== 'skipped')
  return steps.slice(failedAt < 0 ? steps.length : failedAt).flatMap(({ name, conclusion }) => {
    const whenGreen = green?.steps.filter(step => step.name === name) ?? []
    const ranWhenGreen = whenGreen.some(step => step.conclusion !== 'skipped')
    if (conclusion !== 'skipped' || (whenGreen.length > 0 && !ranWhenGreen)) return []
    // The change may have edited the step, so its own workflow file comes first.
    const asDeclared = declared.filter(step => step.name === name)
    if (asDeclared.length > 0) return [skippedStep(name, asDeclared.every(isHarmlessDeclaredStep))]
    const harmless = green && ranWhenGreen ? wasHarmless(name, green) : isHarmlessByName(name, execution)
    return [skippedStep(name, harmless, ranWhenGreen)]
  })
}

/** Those of a green log's steps that follow the failed one, and are missing here. Undefined if it lacks the failed one. */
function missingAfter(failed: LoggedStep, here: LoggedStep[], inGreen: LoggedStep[]): WorkNode[] | undefined {
  const failedAt = inGreen.findIndex(({ title }) => title === failed.title)
  if (failedAt < 0) return undefined
  const present = here.slice(here.indexOf(failed)).map(({ title }) => title)
  return inGreen.slice(failedAt).flatMap(step => {
    const at = present.indexOf(step.title)
    if (at >= 0) present.splice(at, 1)
    return at >= 0 || step.title === '' ? [] : [skippedStep(step.title, isHarmlessStep(step))]
  })
}

/** No record lists the parts of a composite action, or the steps of a log that was given alone. */
function skippedInLog(execution: Execution, green: Execution | undefined): WorkNode[] {
  const { loggedSteps = [] } = execution
  const failed = loggedSteps.find(step => step.failed)
  if (!failed || (failed.name !== undefined && !failed.skippedParts)) return []
  const inGreen = green?.loggedSteps?.filter(({ name }) => failed.name === undefined || name === failed.name) ?? []
  return (
    missingAfter(failed, loggedSteps, inGreen) ??
    (failed.skippedParts ?? []).map(name => skippedStep(name, isHarmlessByName(name, execution), false))
  )
}

export const stepsLeftOut = (
  execution: Execution,
  green: Execution | undefined,
  planned: DeclaredJob[]
): WorkNode[] => [...skippedInRecord(execution, green, planned), ...skippedInLog(execution, green)]
