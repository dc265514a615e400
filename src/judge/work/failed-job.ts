import { memoize } from '../../model/collections.ts'
import type { CauseKind, Execution, RunEvidence } from '../../model/execution.ts'
import type { LoggedStep } from '../../model/logged-step.ts'
import type { DeclaredJob } from '../../model/run.ts'
import { quote } from '../../text/phrases.ts'
import type { Occurrence } from '../compare/base.ts'
import { referencesOf, type StepReferences } from '../compare/difference.ts'
import { kindOf } from './command-kinds.ts'
import { commandsOfFailedStep, isHarmlessStep, type StepCommands } from './commands.ts'
import type { WorkNode } from './node.ts'
import { stepsLeftOut } from './steps.ts'
import { testRunsOf } from './test-commands.ts'
import { testsLeftOut, testsWithoutFixture } from './tests.ts'

/** The tree of the work that a red job had planned: its tests, its steps, and the commands of those that failed. */

/** A failure that has a verdict: a test's, or else a step's. */
export interface JudgedFailure {
  last: Occurrence
  cause?: CauseKind | 'pace'
  step?: string
}

export interface FailedJob {
  execution: Execution
  failures: JudgedFailure[]
  /** The job's latest green execution on the base, which shows what work it does. */
  lastGreen: Execution | undefined
  base: RunEvidence[]
  plannedJobs: DeclaredJob[]
}

/** A type checker reports on every file and builds nothing, so its errors leave nothing out. */
const TYPE_ERROR = /\berror TS\d+:/

/** What each failed step is judged against. It is worked out once, since a job may have thousands. */
const backgroundOf = memoize(({ execution, failures, base }: FailedJob) => ({
  firstFailedStep: execution.loggedSteps?.find(({ failed }) => failed),
  firstFailedTest: failures.find(({ last }) => last.of)?.last.of,
  stepsWithVerdict: new Set(failures.filter(({ cause }) => cause).map(({ step }) => step)),
  // Other shards run other programs.
  sameJob: base.map(run => ({ ...run, executions: run.executions.filter(({ job }) => job === execution.job) })),
  hasReports: execution.sessions.some(({ origin }) => origin === 'report')
}))

/** The same step on the base. */
const inSameJob = (step: LoggedStep, job: FailedJob): StepReferences =>
  referencesOf(step, [job.execution], backgroundOf(job).sameJob)

/** Undefined for a step that none of the failures accounts for. */
export function commandsOf(step: LoggedStep, job: FailedJob): StepCommands | undefined {
  const { execution } = job
  const { firstFailedStep, firstFailedTest, stepsWithVerdict, hasReports } = backgroundOf(job)
  const runs = testRunsOf(step, execution.sessions)
  const isAccountedFor = stepsWithVerdict.has(step.name ?? step.title) || runs.some(({ failed }) => failed)
  if (!isAccountedFor && step !== firstFailedStep) return undefined
  // Tests that only a report tells of are taken to have run in the first step that failed.
  if (!isAccountedFor && firstFailedTest)
    runs.push({ harness: firstFailedTest.session.harness, sessions: [], failed: true })
  return commandsOfFailedStep(step, runs, inSameJob(step, job).green[0], hasReports)
}

/** Whether the command that failed the step is a linter, which reports every fault that it finds. */
export function failedInLinter(step: LoggedStep, { sessions }: Execution): boolean {
  const { failed } = commandsOfFailedStep(step, testRunsOf(step, sessions), undefined)
  return failed.length > 0 && failed.every(command => kindOf(command) === 'linter')
}

/** A test program that ends before its first line leaves no trace, if another has failed the step anyway. */
function silentPrograms(step: LoggedStep, { others }: StepCommands, job: FailedJob): WorkNode[] {
  if (!others.some(({ command }) => kindOf(command) === undefined)) return []
  const { red, green } = inSameJob(step, job)
  if (step.harnesses.length >= (red[0] ?? green[0] ?? step).harnesses.length) return []
  const doubt = 'The log lacks its results, and it shares the exit code.'
  return [{ name: 'a test program that the base runs', state: 'unknown', doubt, remedy: 'give it a step of its own' }]
}

function nodeOfFailedStep(step: LoggedStep, job: FailedJob): WorkNode {
  const name = `the step ${quote(step.name ?? step.title)}`
  const commands = commandsOf(step, job)
  if (commands) return { name, state: 'ran', parts: [...commands.nodes, ...silentPrograms(step, commands, job)] }
  return { name, state: 'unknown', harmless: isHarmlessStep(step), doubt: 'It failed too, and no finding says why.' }
}

export function workOfFailedJob(job: FailedJob): WorkNode {
  const { execution, failures, lastGreen } = job
  const stoppedBuild = failures.some(({ cause, last }) => cause === 'build' && !TYPE_ERROR.test(last.failure.message))
  const occurrences = failures.map(({ last }) => last)
  return {
    name: `the job ${quote(execution.job)}`,
    state: 'ran',
    parts: [
      ...(stoppedBuild ? [{ name: 'the rest of the build', state: 'skipped' as const }] : []),
      ...testsLeftOut(execution, occurrences, lastGreen),
      ...testsWithoutFixture(execution, lastGreen),
      ...(execution.loggedSteps ?? []).filter(({ failed }) => failed).map(step => nodeOfFailedStep(step, job)),
      ...stepsLeftOut(execution, lastGreen, job.plannedJobs)
    ]
  }
}
