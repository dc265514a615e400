import { fingerprintOf } from '../../evidence/fingerprint.ts'
import type { Execution } from '../../model/execution.ts'
import { count, quote } from '../../model/phrases.ts'
import type { Rule } from '../symptom.ts'
import { hostNames } from '../wording.ts'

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

/** Hardware comes first: a lucky host must not be able to clear a fault on a kind of machine. */
const TRAITS: readonly Trait[] = [
  hardware('architecture', name => `a ${quote(name)} GPU`),
  hardware('computeUnits', units => `${units} CUs`),
  hardware('driver', version => `driver ${quote(version)}`),
  hardware('os', name => name),
  hardware('pool', name => `the labels ${quote(name)}`),
  { of: ({ host }) => (host.anonymous ? undefined : host.name), named: quote, hardware: false }
]

/** A failure that follows a trait of the hosts, such as their compute units. */
export const environment: Rule = ({ cause, failedIn, passes, unread, base, last }) => {
  if (cause === 'unread' || failedIn.length + unread.length < 2) return undefined
  for (const trait of TRAITS) {
    const value = trait.of(last.execution)
    const has = (execution: Execution): boolean => trait.of(execution) === value
    const others = passes.filter(execution => trait.of(execution) !== undefined)
    if (value === undefined || !failedIn.every(has) || passes.some(has) || others.length === 0) continue
    // An unread failure may have had the trait, which matters only where that would make a regression.
    const baseHasIt = base.some(
      view => view.state === 'unknown' || view.passes.some(one => has(one) || trait.of(one) === undefined)
    )
    const baseLacksFailure = !base.some(view => view.failures.some(({ execution }) => has(execution)))
    const unlucky = trait.hardware && baseHasIt && baseLacksFailure
    if (failedIn.length < 2 && !unlucky) continue
    const [bad, good] = [hostNames(failedIn).length, hostNames(others).length]
    const contrast = trait.hardware
      ? `It failed on ${bad} of ${count(bad, 'host')} with ${trait.named(value)}, and passed on ${good} of ${good} with ${trait.named(trait.of(others[0] ?? last.execution) ?? '')}`
      : `It failed in ${failedIn.length} of ${failedIn.length} executions on ${trait.named(value)}, and passed on ${count(good, 'other host')}`
    const groupBy = `${value}\n${fingerprintOf(last.failure).text}`
    if (!unlucky) {
      const nextStep = trait.hardware
        ? `Fix it for hosts with ${trait.named(value)}, or quarantine it there.`
        : "Ask the runners' owners to check that host."
      return { verdict: 'environment', reason: `${contrast}.`, nextStep, groupBy }
    }
    const seen = base.some(view => view.passes.some(has))
    return {
      verdict: 'regression',
      reason: `${contrast}. The base ${seen ? 'passes' : 'is not seen to fail'} with ${trait.named(value)}, so the pass clears nothing.`,
      nextStep: `Reproduce it on a host with ${trait.named(value)}, and fix the change.`,
      stillFailing: true,
      groupBy
    }
  }
  return undefined
}
