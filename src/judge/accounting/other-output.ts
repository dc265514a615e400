import { newSigns, referencesOf, type StepReferences } from '../compare/difference.ts'
import { memoize } from '../../model/collections.ts'
import type { FailureSign, LoggedStep } from '../../model/logged-step.ts'
import { quote } from '../../text/phrases.ts'
import { traitsOf } from '../../read/tools/index.ts'
import { FAILED_TARGET } from '../../read/tools/wrapper-echoes.ts'
import { failureOfSigns } from '../problems/new-lines.ts'
import type { Judged } from '../problems/problem.ts'
import type { Doubt, RedJob } from './doubt.ts'

/** Shorter text could be part of any line by chance. */
const SHORTEST_MATCH = 8
/** The failures whose words are looked for in each line. More would take long and add little. */
const MOST_FAILURES = 200

/** Whether the text has the name as a whole. Within a longer word, it is part of another test's name. */
function mentions(text: string, name: string): boolean {
  const at = text.indexOf(name)
  return at >= 0 && !/\w/.test(text.charAt(at - 1) + text.charAt(at + name.length))
}

/**
 * Whether a line only repeats a failure that already has a verdict. That happens when a report is read and the tool's
 * console is not.
 */
export const tellsOfAny = memoize((failures: Judged[]): ((line: { text: string }) => boolean) => {
  const problems = failures.slice(0, MOST_FAILURES).map(({ problem }) => problem)
  const lines = new Set(
    problems.flatMap(({ last: { failure } }) =>
      `${failure.message}\n${failure.excerpt}`.split('\n').map(line => line.trim())
    )
  )
  const names = problems
    .flatMap(({ test }) => test?.split(/::|\.(?=\w)/).at(-1) ?? [])
    .filter(name => name.length >= SHORTEST_MATCH)
  return ({ text }) => lines.has(text.trim()) || names.some(name => mentions(text, name))
})

function unexplainedSigns(step: LoggedStep, references: StepReferences, failures: Judged[]): FailureSign[] {
  const isExplained = tellsOfAny(failures)
  const signs = newSigns(step, references).filter(sign => !isExplained(sign))
  if (references.red.length > 0) return signs
  // With no failed base step to compare with, expect a wrapper such as make to report the failure once. Only a second
  // failed target, or a higher count, is new.
  const targets = step.signs.filter(({ text }) => FAILED_TARGET.test(text))
  const countsMore = ({ count, text }: FailureSign): boolean =>
    count > failures.length && /\d (?:failed|failing)\b/.test(text)
  return signs.filter(sign => !sign.echo || countsMore(sign) || (targets.length > 1 && targets.includes(sign)))
}

/** The exit code of the base's step, if it differs although that step shows no further failure to explain why. */
function otherExitCode(step: LoggedStep, { red }: StepReferences): number | undefined {
  const countsFailures = step.harnesses.some(harness => traitsOf({ harness }).exitsWithFailureCount)
  const differs = (baseStep: LoggedStep): boolean =>
    baseStep.exitCode !== undefined &&
    baseStep.exitCode !== step.exitCode &&
    newSigns(baseStep, { green: [step], red: [] }).length === 0
  return (step.exitCode ?? 0) > 1 && !countsFailures && red.every(differs) ? red[0]?.exitCode : undefined
}

/** The failed steps of a job, except those with a verdict as a whole, which covers all that they printed. */
export function stepsToCompare({ execution, failures }: RedJob): LoggedStep[] {
  const covered = new Set(
    failures.flatMap(({ problem: { test, cause, step } }) => (test === null && cause !== 'build' ? [step] : []))
  )
  return (execution.loggedSteps ?? []).filter(({ failed, title, name = title }) => failed && !covered.has(name))
}

/** Once the tests' own lines are set aside, a failed step may show no sign of failure that the base's step lacks. */
export function otherFailureInStep(job: RedJob): Doubt | undefined {
  const { execution, failures, context } = job
  const { base, baselineRuns } = context.evidence
  for (const step of stepsToCompare(job)) {
    const name = step.name ?? step.title
    const references = referencesOf(step, context.jobs.get(execution.job) ?? [], base.slice(0, baselineRuns))
    const signs = unexplainedSigns(step, references, failures)
    const where = name ? `The step ${quote(name)}` : 'The output'
    const compared = references.green.length + references.red.length > 0 ? ', which the base does not show' : ''
    if (signs.length > 0)
      return {
        reason: `${where} shows a further failure beside the known one${compared}.`,
        nextStep: 'Read these lines: they may come from your change.',
        failure: failureOfSigns(signs),
        step: name
      }
    const baseCode = otherExitCode(step, references)
    if (baseCode !== undefined)
      return {
        reason: `${where} ended with exit code ${step.exitCode}, and on the base with ${baseCode}, so something else may have failed.`,
        nextStep: "Read the end of the step's output.",
        groupBy: 'exit code',
        step: name
      }
  }
  return undefined
}
