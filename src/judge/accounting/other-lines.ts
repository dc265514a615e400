import { newLines, referencesOf } from '../compare/difference.ts'
import { kindOf } from '../work/command-kinds.ts'
import { commandsOf } from '../work/failed-job.ts'
import type { LoggedStep, OtherLines } from '../../model/logged-step.ts'
import { clip, quote } from '../../text/phrases.ts'
import { redact } from '../../text/redact.ts'
import { isWrapperEcho } from '../../read/tools/wrapper-echoes.ts'
import { failureOfSigns } from '../problems/new-lines.ts'
import { failedJobOf, type Doubt, type RedJob } from './doubt.ts'
import { stepsToCompare, tellsOfAny } from './other-output.ts'

/** A second fault in a failed step need not look like one, so an excuse needs all of the step's other lines to be old. */

const MOST_LINES = 50

/**
 * The lines before the tests are compared only if an earlier command may also have failed the step. A known linter is
 * left out, since its failure would print an error that is compared anyway.
 */
function stretchesToCompare(step: LoggedStep, job: RedJob): OtherLines[] {
  const others = commandsOf(step, failedJobOf(job))?.others ?? []
  const mayHideEarlier = others.some(
    ({ command, isAfterFailure }) => kindOf(command) !== 'linter' && (!isAfterFailure || step.harnesses.length === 0)
  )
  return [(mayHideEarlier && step.beforeTests) || [], step.afterTests ?? []].flat()
}

export function newLinesInStep(job: RedJob): Doubt | undefined {
  const { execution, failures, context } = job
  const tellsOfKnownFailure = tellsOfAny(failures)
  for (const step of stepsToCompare(job)) {
    const name = step.name ?? step.title
    const where = name ? `The step ${quote(name)}` : 'The output'
    const stretches = stretchesToCompare(step, job)
    if (stretches.some(({ overflowed }) => overflowed))
      return {
        reason: `${where} printed too much beside its tests to compare with the base, so there may be a further failure.`,
        nextStep: 'Give the tests a step of their own.',
        groupBy: 'long output',
        step: name
      }
    const references = referencesOf(step, context.jobs.get(execution.job) ?? [], context.evidence.base)
    const lines = stretches.flatMap(stretch => stretch.lines)
    const fresh = newLines(lines, step, references).filter(
      line => !isWrapperEcho(line.text) && !tellsOfKnownFailure(line)
    )
    if (fresh.length === 0) continue
    const isCompared = references.green.length + references.red.length > 0
    return {
      reason: `${where} printed lines beside its tests that ${isCompared ? 'the base does not print' : 'no run of the base vouches for'}, so there may be a further failure.`,
      nextStep: 'Read these lines: they may come from your change. If they do not, give the tests a step of their own.',
      failure: failureOfSigns(fresh.slice(0, MOST_LINES).map(({ text }) => ({ text: clip(redact(text), 500) }))),
      step: name
    }
  }
  return undefined
}
