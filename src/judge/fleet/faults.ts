import { memoize } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import type { Failure, Stall } from '../../model/tests.ts'
import type { Occurrence } from '../compare/base.ts'
import { failedAttemptsOf, type FailedAttempt } from '../facts/observe.ts'
import { gpuErrorOf } from './gpu-errors.ts'
import { knockOnsOf } from './knock-on.ts'

/** A GPU fault or a hang: a failure that a faulty machine could cause as well as a change. */
export interface Fault extends Occurrence {
  /** The name of the GPU error, or `HANG`. */
  name: string
}

export const HANG = 'hang'

export const idledMostOfLimit = (stall: Stall | undefined): boolean =>
  stall !== undefined && stall.idleMs * 2 >= stall.elapsedMs

function faultNameOf(failure: Failure): string | undefined {
  const error = gpuErrorOf(failure)
  if (error?.isFault) return error.name
  return failure.kind === 'timeout' && idledMostOfLimit(failure.stall) ? HANG : undefined
}

/** The fault that a test's failure is part of: an earlier one after which nothing passed, or else the failure itself. */
function attemptAtFault(execution: Execution, attempt: FailedAttempt): FailedAttempt {
  const knockOn = knockOnsOf(execution).get(attempt)
  return knockOn?.unbroken && knockOn.error.isFault ? knockOn.first : attempt
}

/** An execution's faults, by the key of their test. A fault outside any test has no key. */
const indexFaults = memoize((execution: Execution): Map<string | undefined, Fault> => {
  const faults = new Map<string | undefined, Fault>()
  const followers = new Set<string>()
  for (const attempt of failedAttemptsOf(execution)) {
    if (attemptAtFault(execution, attempt) !== attempt) followers.add(attempt.key)
    // A report repeats the log's failures, without the order that shows them to be knock-on failures.
    const name = followers.has(attempt.key) ? undefined : faultNameOf(attempt.failure)
    if (name) faults.set(attempt.key, { execution, failure: attempt.failure, of: attempt, name })
  }
  for (const { kind, failure } of execution.causes) {
    const name = kind === 'step' || kind === 'limit' ? faultNameOf(failure) : undefined
    if (name) faults.set(undefined, { execution, failure, name })
  }
  return faults
})

export const faultsOf = (execution: Execution): Fault[] => [...indexFaults(execution).values()]

/** The fault that explains a failure, if there is one. */
export function faultBehind({ execution, failure, of }: Occurrence): Fault | undefined {
  const faults = indexFaults(execution)
  if (faults.size === 0) return undefined
  if (!of) return faultNameOf(failure) ? faults.get(undefined) : undefined
  const atFault = attemptAtFault(execution, of)
  return faultNameOf(atFault.failure) ? faults.get(atFault.key) : undefined
}
