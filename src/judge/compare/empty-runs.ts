import { groupBy, memoize, sumOf } from '../../model/collections.ts'
import type { Execution, RunEvidence } from '../../model/execution.ts'
import type { LoggedStep } from '../../model/logged-step.ts'
import type { TestSession } from '../../model/tests.ts'
import { traitsOf } from '../../read/tools/index.ts'
import { isLibrary } from '../../read/tools/known-programs.ts'
import { lanesOf } from './base.ts'

/** Finds work that passed only because it ran no test, as after a wrong filter or with every test skipped. */

export interface EmptyRun {
  /** The step's name. Empty if the job as a whole ran no test. */
  step: string
  /** The entry, program or tool that ran none, if the others of its step ran some. */
  part?: string
  /** How many runs on the base were compared. */
  baseRuns: number
  /** The fewest tests that one of them ran. */
  fewestOnBase: number
}

/** Stands for all reports, beside the titles of the steps. */
const REPORTS = '\nreports'

/** How many tests passed or failed in each start of a test tool. */
const testsBySession = memoize(({ sessions, testAttempts }: Execution): Map<TestSession, number> => {
  // Some tools say that their tests passed, and not how many those were.
  const counts = new Map(
    sessions.map(session => [
      session,
      session.unnamedPasses + Number(session.passesUncounted === true && session.passed)
    ])
  )
  // A test program is no test itself if its own output says how many it ran.
  const entriesWithOutput = new Set(sessions.map(({ entry }) => entry))
  for (const { key, status, session } of testAttempts) {
    const isProgram = status === 'passed' && entriesWithOutput.has(key) && traitsOf(session).runsPrograms
    if (status !== 'skipped' && !isProgram) counts.set(session, (counts.get(session) ?? 0) + 1)
  }
  return counts
})

function sumBy(execution: Execution, keyOf: (session: TestSession) => string | undefined): Map<string, number> {
  const counts = new Map<string, number>()
  for (const [session, tests] of testsBySession(execution)) {
    const key = keyOf(session)
    if (key !== undefined) counts.set(key, (counts.get(key) ?? 0) + tests)
  }
  return counts
}

/** The same for each step that started a test tool, by the step's title. */
const testsRunIn = memoize((execution: Execution) =>
  sumBy(execution, ({ origin, source }) => (origin === 'log' ? source : REPORTS))
)

/** The same for each entry, test program and tool of a step. One of them may run no test while the others run theirs. */
const testsRunInParts = memoize((execution: Execution) => {
  const toolOf = ({ source, harness }: TestSession): string => `${source}: ${harness}`
  const programs = groupBy(
    execution.sessions.filter(
      ({ harness, entry, restarted }) => isLibrary(harness) && entry === undefined && !restarted
    ),
    toolOf
  )
  const programNames = new Map(
    [...programs].flatMap(([tool, all]) =>
      all.map((session, at) => [session, `${tool} program ${at + 1} of ${all.length}`] as const)
    )
  )
  return sumBy(execution, session => {
    const isJudged = session.origin === 'log' && !execution.stepsAllowingNoTests?.includes(session.source)
    if (!isJudged || traitsOf(session).runsPrograms) return undefined
    return session.entry ?? programNames.get(session) ?? toolOf(session)
  })
})

/** The parts of a green job that say that they ran no test. */
const partsWithoutTests = (execution: Execution): string[] =>
  execution.green ? [...testsRunInParts(execution)].flatMap(([part, tests]) => (tests === 0 ? part : [])) : []

const totalOf = (execution: Execution): number => sumOf([...testsRunIn(execution).values()], tests => tests)

/** The steps that passed with no test and were not told that this is fine. */
function stepsWithoutTests(execution: Execution): LoggedStep[] {
  const { loggedSteps = [], stepsAllowingNoTests = [] } = execution
  const counts = testsRunIn(execution)
  // A step that shows no test tool may have run its tests quietly, into a report.
  const mayBeQuiet = Boolean(counts.get(REPORTS)) || execution.incomplete
  return loggedSteps.filter(
    ({ title, failed }) =>
      title !== '' &&
      !failed &&
      !stepsAllowingNoTests.includes(title) &&
      (counts.get(title) ?? Number(mayBeQuiet)) === 0
  )
}

/** How many tests the same step ran. Undefined if the execution does not have the step, or failed before its tests. */
function testsInSameStep(execution: Execution, { title, name }: LoggedStep, here: LoggedStep[]): number | undefined {
  const { loggedSteps = [] } = execution
  // A step with no name whose command was edited is known only by its place.
  const isInPlace = (step: LoggedStep, at: number): boolean =>
    loggedSteps.length === here.length && here[at]?.title === title && !here.some(other => other.title === step.title)
  const same =
    [
      loggedSteps.filter(step => step.title === title),
      loggedSteps.filter(step => name !== undefined && step.name === name),
      loggedSteps.filter(isInPlace)
    ].find(({ length }) => length > 0) ?? []
  const tests = sumOf(same, step => testsRunIn(execution).get(step.title) ?? 0)
  return same.length === 0 || (tests === 0 && same.some(({ failed }) => failed)) ? undefined : tests
}

/** Whether a test tool says that it ran no test, in an entry, a step or the whole job. */
export const hasEmptySession = (execution: Execution): boolean =>
  ranNothing(execution) ||
  partsWithoutTests(execution).length > 0 ||
  stepsWithoutTests(execution).some(({ title }) => testsRunIn(execution).has(title))

const ranNothing = (execution: Execution): boolean =>
  execution.green && execution.sessions.length > 0 && !execution.stepsAllowingNoTests && totalOf(execution) === 0

/** Whether one of the named steps passed and shows no test. */
export const showsNoTestIn = (execution: Execution, names: string[]): boolean =>
  names.some(name => {
    const parts = execution.loggedSteps?.filter(step => step.name === name) ?? []
    return parts.length > 0 && parts.every(part => stepsWithoutTests(execution).includes(part))
  })

/** The step, or else the job, that ran no test although it ran some in every base run that was read. */
export function emptyRunOf(execution: Execution, base: RunEvidence[]): EmptyRun | undefined {
  const baseExecutions = base.flatMap(
    run =>
      lanesOf(run)
        .get(execution.lane)
        ?.findLast(({ job, logRead, sessions }) => job === execution.job && (logRead || sessions.length > 0)) ?? []
  )
  if (baseExecutions.length === 0) return undefined
  const compare = (step: string, onBase: number[]): EmptyRun | undefined =>
    onBase.length > 0 && !onBase.includes(0)
      ? { step, baseRuns: onBase.length, fewestOnBase: Math.min(...onBase) }
      : undefined

  for (const step of stepsWithoutTests(execution)) {
    // A composite action has several parts under one name, and the tests may have moved to another part.
    const hasTestingPart = execution.loggedSteps?.some(
      other => step.name !== undefined && other.name === step.name && testsRunIn(execution).get(other.title)
    )
    const compared = hasTestingPart ? { ...step, name: undefined } : step
    const found = compare(
      step.name ?? step.title,
      baseExecutions.flatMap(
        baseExecution =>
          testsInSameStep(baseExecution, compared, hasTestingPart ? [] : (execution.loggedSteps ?? [])) ?? []
      )
    )
    if (found) return found
  }
  const gotToTests = baseExecutions.filter(({ green, sessions }) => green || sessions.length > 0)
  if (ranNothing(execution)) return compare('', gotToTests.map(totalOf))
  for (const part of partsWithoutTests(execution)) {
    const found = compare(
      '',
      baseExecutions.flatMap(baseExecution => testsRunInParts(baseExecution).get(part) ?? [])
    )
    if (found) return { ...found, part }
  }
  return undefined
}
