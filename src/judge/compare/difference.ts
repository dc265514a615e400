import { isOutage, type Execution, type RunEvidence } from '../../model/execution.ts'
import type { FailureSign, LoggedStep, OtherLine } from '../../model/logged-step.ts'
import { lanesOf } from './base.ts'
import { valuesAgree } from './failures/values.ts'
import { groupBy, memoize, sumOf, unique } from '../../model/collections.ts'
import { isJudgedByValue, lineHash } from '../../read/console/failure-signs.ts'

/** The same step elsewhere. */
export interface StepReferences {
  /** Where it succeeded, on the base or in another attempt, the newest first. What it printed there is harmless. */
  green: LoggedStep[]
  /** Where it failed on the newest base run that ran it. An older failure may have been fixed since. */
  red: LoggedStep[]
  /** Where it failed on older base runs. These are used only to learn which of its values vary from run to run. */
  olderRed?: LoggedStep[]
}

const positionsOfSteps = memoize((steps: LoggedStep[]) => ({
  byTitle: groupBy(steps.keys(), at => steps[at]?.title),
  byName: groupBy(steps.keys(), at => steps[at]?.name)
}))

const hadOutage = memoize((causes: Execution['causes']) => causes.some(({ kind }) => isOutage(kind)))

/** The steps that have the title or the name of this one, in their order. */
const sameStepsIn = (executions: Execution[], { title, name }: LoggedStep): LoggedStep[] =>
  executions.flatMap(({ loggedSteps = [] }) => {
    const { byTitle, byName } = positionsOfSteps(loggedSteps)
    const positions = [byTitle.get(title), name === undefined ? [] : byName.get(name)].flatMap(found => found ?? [])
    return unique(positions)
      .sort((a, b) => a - b)
      .flatMap(at => loggedSteps[at] ?? [])
  })

/** `attempts` are the executions of the step's job, and `base` is newest first. */
export function referencesOf(step: LoggedStep, attempts: Execution[], base: RunEvidence[]): StepReferences {
  const lane = attempts[0]?.lane ?? ''
  const onBase = base.map(run => lanesOf(run).get(lane) ?? [])
  const green = sameStepsIn([...attempts, ...onBase.flat()], step).filter(sameStep => !sameStep.failed)
  // A step that failed before its tests, as in an outage, does not show what it prints with them.
  const gotAsFar = (sameStep: LoggedStep): boolean =>
    !sameStep.failed || sameStep.harnesses.length > 0 || step.harnesses.length === 0
  const stepsOfEachRun = onBase.map(executions =>
    sameStepsIn(
      executions.filter(({ causes }) => !hadOutage(causes)),
      step
    ).filter(gotAsFar)
  )
  const [red = [], ...older] = stepsOfEachRun
    .filter(sameSteps => sameSteps.length > 0)
    .map(sameSteps => sameSteps.filter(sameStep => sameStep.failed))
  return { green, red, olderRed: older.flat() }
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

const linesOf = ({ beforeTests, afterTests }: LoggedStep): OtherLine[] => [
  ...(beforeTests?.lines ?? []),
  ...(afterTests?.lines ?? [])
]

/**
 * Those of a step's lines that its references do not account for. A line is accounted for if the green step prints it
 * with any numbers, or the failed step prints it as often, with the same numbers or with numbers that vary there too.
 */
export function newLines(lines: OtherLine[], step: LoggedStep, references: StepReferences): OtherLine[] {
  const { green, red, olderRed = [] } = references
  const harmless = new Set(green.flatMap(linesOf).map(({ shape }) => shape))
  const byShape = (sameStep: LoggedStep): Map<number, OtherLine[]> => groupBy(linesOf(sameStep), ({ shape }) => shape)
  const [here, newest, older] = [byShape(step), red.map(byShape), olderRed.map(byShape)]
  const total = (same: OtherLine[] = []): number => sumOf(same, ({ count }) => count)
  const isVarying = (shape: number): boolean => {
    const forms = [...newest, ...older].flatMap(
      sameStep =>
        sameStep
          .get(shape)
          ?.map(({ exact }) => exact)
          .sort()
          .join() ?? []
    )
    return new Set(forms).size > 1
  }
  // `newSigns` compares the numbers of these.
  const isSignWithValues = ({ text }: OtherLine): boolean =>
    isJudgedByValue(text) && step.signs.some(({ hash }) => hash === lineHash(text))
  const isOld = (line: OtherLine, old: OtherLine[] = []): boolean =>
    total(old.filter(({ exact }) => exact === line.exact)) >= line.count ||
    (total(old) >= total(here.get(line.shape)) && (isVarying(line.shape) || isSignWithValues(line)))
  return lines.filter(
    line => !harmless.has(line.shape) && !newest.some(sameStep => isOld(line, sameStep.get(line.shape)))
  )
}
