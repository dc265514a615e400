import { isOutage, type Execution, type RunEvidence } from '../model/execution.ts'
import type { FailureSign, LoggedStep } from '../model/logged-step.ts'
import { lanesOf } from './base.ts'
import { valuesAgree } from './values.ts'
import { groupBy } from '../model/collections.ts'

/** The same step elsewhere. */
export interface StepReferences {
  /** Where it succeeded, on the base or in another attempt, the newest first. What it printed there is harmless. */
  green: LoggedStep[]
  /** Where it failed on the newest base run that ran it. An older failure may have been fixed since. */
  red: LoggedStep[]
}

const isSameStep = (step: LoggedStep, other: LoggedStep): boolean =>
  step.title === other.title || (step.name !== undefined && step.name === other.name)

const twinsIn = (executions: Execution[], step: LoggedStep): LoggedStep[] =>
  executions.flatMap(({ loggedSteps = [] }) => loggedSteps.filter(other => isSameStep(step, other)))

/** `attempts` are the executions of the step's job, and `base` is newest first. */
export function referencesOf(step: LoggedStep, attempts: Execution[], base: RunEvidence[]): StepReferences {
  const lane = attempts[0]?.lane ?? ''
  const onBase = base.map(run => lanesOf(run).get(lane) ?? [])
  const green = twinsIn([...attempts, ...onBase.flat()], step).filter(twin => !twin.failed)
  // A step that failed before its tests, as in an outage, does not show what it prints with them.
  const gotAsFar = (twin: LoggedStep): boolean =>
    !twin.failed || twin.harnesses.length > 0 || step.harnesses.length === 0
  const twinsOfEachRun = onBase.map(executions =>
    twinsIn(
      executions.filter(({ causes }) => !causes.some(({ kind }) => isOutage(kind))),
      step
    ).filter(gotAsFar)
  )
  return { green, red: twinsOfEachRun.find(twins => twins.length > 0)?.filter(twin => twin.failed) ?? [] }
}

const isNoWorse = (sign: FailureSign, known: FailureSign): boolean =>
  sign.count <= known.count &&
  (!sign.values || !known.values || valuesAgree({ values: sign.values }, { values: known.values }))

/** The step's signs of failure that its references lack, or show in a milder form. */
export function newSigns(step: LoggedStep, { green, red }: StepReferences): FailureSign[] {
  const harmless = new Set(green.flatMap(({ signs }) => signs.map(({ hash }) => hash)))
  const old = groupBy(
    red.flatMap(({ signs }) => signs),
    ({ hash }) => hash
  )
  return step.signs.filter(
    sign => !harmless.has(sign.hash) && !old.get(sign.hash)?.some(known => isNoWorse(sign, known))
  )
}
