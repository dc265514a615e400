import { newLines, newSigns, referencesOf } from '../compare/difference.ts'
import { failedInLinter } from '../work/failed-job.ts'
import type { Execution } from '../../model/execution.ts'
import type { LoggedStep } from '../../model/logged-step.ts'
import type { Context, Rule } from '../problems/problem.ts'
import { newestBaseView, runName } from '../findings/wording.ts'

function printsOnlyOldLines(step: LoggedStep, execution: Execution, { evidence }: Context): boolean {
  const references = referencesOf(step, [execution], evidence.base.slice(0, evidence.baselineRuns))
  const printed = step.harnesses.length > 0 ? step.afterTests : step.beforeTests
  // Compares with the failed base step only. A green run of a linter may print the same lines with other numbers, such
  // as "0 errors".
  const failedAlike = { green: [], red: references.red.filter(({ exitCode }) => exitCode === step.exitCode) }
  return (
    printed?.overflowed === undefined &&
    step.signs.some(({ echo }) => !echo) &&
    newSigns(step, failedAlike).length === 0 &&
    newLines(printed?.lines ?? [], step, failedAlike).length === 0
  )
}

/** A linter failed, and every line that it printed is also in its failure on the newest base run. */
export const oldLint: Rule = ({ cause, step: name, failedIn, unread, base }, context) => {
  const latest = newestBaseView(base)
  if (cause !== 'step' || unread.length > 0 || latest?.state !== 'failing') return undefined
  const isOld = (execution: Execution): boolean => {
    const step = execution.loggedSteps?.findLast(logged => logged.failed && (logged.name ?? name) === name)
    return step !== undefined && failedInLinter(step, execution) && printsOnlyOldLines(step, execution, context)
  }
  if (!failedIn.every(isOld)) return undefined
  return {
    verdict: 'preexisting',
    reason: `The check reports nothing that it does not report on the base too, in ${runName(latest.run)}.`,
    nextStep: 'Nothing for this change; the base branch needs the fix.'
  }
}

oldLint.wants = {
  base: execution => (execution.loggedSteps ?? []).some(step => step.failed && failedInLinter(step, execution))
}
