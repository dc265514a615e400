import type { Occurrence } from '../compare/base.ts'
import { fingerprintOf } from '../compare/failures/fingerprint.ts'
import { isSameOccurrence } from '../compare/failures/same-failure.ts'
import { groupBy, unique } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import { count, quote } from '../../text/phrases.ts'
import type { Context, Rule, Ruling, Problem } from '../problems/problem.ts'
import { hostNames } from '../findings/wording.ts'
import { isLogMissing } from '../facts/observe.ts'

interface Trait {
  of(execution: Execution): string | undefined
  named(value: string): string
  hardware: boolean
}

const hardware = (key: keyof Execution['host']['traits'], named: Trait['named']): Trait => ({
  of: ({ host }) => host.traits[key],
  named,
  hardware: true
})

/** Hardware comes first, so that a pass on other hardware cannot clear a failure on one kind of machine. */
const TRAITS: readonly Trait[] = [
  hardware('architecture', name => `a ${quote(name)} GPU`),
  hardware('computeUnits', units => `${units} compute units`),
  hardware('driver', version => `driver ${quote(version)}`),
  hardware('os', name => name),
  hardware('pool', name => `the labels ${quote(name)}`),
  { of: ({ host }) => (host.anonymous ? undefined : host.name), named: quote, hardware: false }
]

function followedTrait(
  { passes, unread, base, observations }: Problem,
  failures: [Occurrence, ...Occurrence[]],
  context: Context
): Ruling | undefined {
  const last = failures.at(-1) ?? failures[0]
  const failedIn = unique(failures.map(({ execution }) => execution))
  const testAttempts = Math.max(
    failedIn.length,
    ...observations
      .filter(observation => failedIn.includes(observation.execution))
      .map(observation => observation.failedAttempts)
  )
  if (testAttempts + unread.length < 2) return undefined
  for (const trait of TRAITS) {
    const value = failedIn.map(execution => trait.of(execution)).findLast(Boolean)
    const has = (execution: Execution): boolean => trait.of(execution) === value
    // A job whose log is gone may have had the trait or not. That matters only where it would make a regression.
    const isHidden = (execution: Execution): boolean => isLogMissing(execution) && trait.of(execution) === undefined
    const others = passes.filter(
      execution =>
        trait.of(execution) !== undefined || (isHidden(execution) && !hostNames(failedIn).includes(execution.host.name))
    )
    if (
      value === undefined ||
      !failedIn.every(execution => has(execution) || isHidden(execution)) ||
      passes.some(has) ||
      others.length === 0
    )
      continue
    const baseHasIt = base.some(
      view =>
        view.state === 'unknown' ||
        [...view.passes, ...view.unread].some(execution => has(execution) || trait.of(execution) === undefined)
    )
    const baseLacksFailure = !base.some(view =>
      view.failures.some(before => has(before.execution) && isSameOccurrence(last, before, context))
    )
    const brokenByChange = trait.hardware && baseHasIt && baseLacksFailure
    if (!brokenByChange && (testAttempts < 2 || failedIn.some(isHidden) || others.every(isHidden))) continue
    const other = others.map(execution => trait.of(execution)).find(Boolean)
    const [bad, good] = [hostNames(failedIn).length, hostNames(others).length]
    const contrast = trait.hardware
      ? `It failed on ${bad} of ${count(bad, 'machine')} with ${trait.named(value)}, and passed on ${good} of ${good} with ${other ? trait.named(other) : 'hardware that could not be read'}`
      : `It failed all ${testAttempts} times on ${trait.named(value)}, and passed on ${count(good, 'other machine')}`
    const key = `${value}\n${fingerprintOf(last.failure).text}`
    if (!brokenByChange) {
      const nextStep = trait.hardware
        ? `Fix it for machines with ${trait.named(value)}, or quarantine it there.`
        : 'Ask whoever runs the machines to check that one.'
      return { verdict: 'environment', reason: `${contrast}.`, nextStep, groupBy: key }
    }
    const seen = base.some(view => view.passes.some(has))
    return {
      verdict: 'regression',
      reason: `${contrast}. The base branch ${seen ? 'passes' : 'is not seen to fail'} with ${trait.named(value)}, so the pass on other hardware does not clear the change.`,
      nextStep: `Reproduce it on a machine with ${trait.named(value)}, and fix the change.`,
      stillFailing: true,
      groupBy: key
    }
  }
  return undefined
}

/**
 * A failure that happens only on hosts with some trait, such as a number of compute units. Other failures of the same
 * test are ignored here.
 */
export const environment: Rule = (problem, context) => {
  const [first, ...rest] = problem.failures
  if (!first || problem.cause === 'unread' || problem.passes.length === 0) return undefined
  const alike = [...groupBy(problem.failures, ({ failure }) => fingerprintOf(failure).text).values()]
  const rulings = [[first, ...rest] as (typeof alike)[number], ...(alike.length > 1 ? alike : [])].flatMap(
    failures => followedTrait(problem, failures, context) ?? []
  )
  return rulings.find(({ verdict }) => verdict === 'regression') ?? rulings[0]
}
