import type { Execution } from '../../model/execution.ts'
import { quote } from '../../model/phrases.ts'
import type { RedJob } from './doubt.ts'
import { namesChecks, namesHousekeeping } from '../../evidence/kinds-of-work.ts'
import { commandsOf } from '../../evidence/script/commands.ts'
import { isWork, purposeOf } from '../../evidence/script/purpose.ts'
import type { LoggedStep } from '../../model/logged-step.ts'

const ACTION = /^\S+\/\S+@\S+$/

/** Whether a step ran tests, or its first command is a check. */
export const ranChecks = ({ harnesses, title }: LoggedStep): boolean =>
  harnesses.length > 0 ||
  (!ACTION.test(title) && commandsOf([title], '').some(command => isWork(command) && namesChecks(purposeOf(command))))

/** Whether a step checks the change. What it did when the job was last green tells more than its name. */
export function isRealStep(name: string, green: Execution | undefined): boolean {
  const logged = green?.loggedSteps?.filter(step => (step.name ?? step.title) === name) ?? []
  if (logged.some(ranChecks)) return true
  const usesHousekeepingAction =
    logged.length > 0 && logged.every(({ title }) => ACTION.test(title) && namesHousekeeping(title))
  return !usesHousekeepingAction && !namesHousekeeping(name)
}

/** The steps that GitHub skipped after the first failed one, except those that it also skips when the job is green. */
function skippedSteps({ steps }: Execution, green: Execution | undefined): string[] {
  const alwaysSkipped = new Set(
    green?.steps.filter(({ conclusion }) => conclusion === 'skipped').map(({ name }) => name)
  )
  const failedAt = steps.findIndex(({ conclusion }) => conclusion !== 'success' && conclusion !== 'skipped')
  return steps
    .slice(failedAt < 0 ? steps.length : failedAt)
    .filter(({ name, conclusion }) => conclusion === 'skipped' && !alwaysSkipped.has(name))
    .map(({ name }) => name)
}

/** A log alone shows no skipped steps. They are those that follow the failed step in a green log and are missing here. */
function stepsMissingFromLog({ loggedSteps = [] }: Execution, green: Execution | undefined): string[] {
  const failed = loggedSteps.find(step => step.failed)
  const titles = green?.loggedSteps?.map(({ title }) => title) ?? []
  if (!failed || failed.name !== undefined || !titles.includes(failed.title)) return []
  const present = new Set(loggedSteps.map(({ title }) => title))
  return titles.slice(titles.indexOf(failed.title)).filter(title => title !== '' && !present.has(title))
}

/** The parts of a composite action that were skipped after its failed part. A green log shows which of them usually run. */
function skippedParts({ loggedSteps = [] }: Execution, green: Execution | undefined): string[] {
  const failed = loggedSteps.find(step => step.failed)
  if (!failed?.skippedParts) return []
  const inGreen = green?.loggedSteps?.filter(({ name }) => name === failed.name) ?? []
  const failedAt = inGreen.findIndex(({ title }) => title === failed.title)
  if (failedAt < 0) return failed.skippedParts.filter(name => !namesHousekeeping(name))
  const present = new Set(loggedSteps.map(({ title }) => title))
  const didWork = (step: LoggedStep): boolean =>
    ranChecks(step) ||
    (ACTION.test(step.title) ? !namesHousekeeping(step.title) : commandsOf([step.title], '').some(isWork))
  const missing = inGreen.slice(failedAt).filter(step => step.title !== '' && !present.has(step.title))
  // A title is only the first line of a script, so the names in this log count too.
  const named = missing.length > 0 ? failed.skippedParts.filter(namesChecks) : []
  return named.length > 0 ? named : missing.filter(didWork).map(({ title }) => title)
}

/** The steps that would have checked the change, had the job not failed before them. */
export const untestedSteps = ({ execution, lastGreen }: RedJob): string[] =>
  [...skippedSteps(execution, lastGreen), ...stepsMissingFromLog(execution, lastGreen)]
    .filter(name => isRealStep(name, lastGreen))
    .concat(skippedParts(execution, lastGreen))
    .map(name => `the step ${quote(name)}`)
