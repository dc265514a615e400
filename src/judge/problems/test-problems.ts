import { viewOfTest, type Occurrence } from '../compare/base.ts'
import { isUnread, mayHideFailures, type FailedAttempt, type Observation } from '../facts/observe.ts'
import { underBaseKey } from '../compare/failures/renumbered.ts'
import { compact, groupBy, sumOf } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import { slowHostOf } from './slowness.ts'
import { isStalled } from './stalls.ts'
import type { Context, Problem } from './problem.ts'

export interface TestProblems {
  problems: Problem[]
  /** Timeouts of a whole program or job, in which this test only happened to be running. */
  limits: Occurrence[]
  /** Green executions that count as a pass although their test results could not be seen. */
  standIns: Execution[]
}

/** Whether a green job counts as a pass: its results are gone, or it keeps reports only when it fails. */
const canStandIn = (execution: Execution, { session }: FailedAttempt): boolean =>
  execution.green &&
  (isUnread(execution) ||
    (session.origin === 'report' && execution.sessions.length === 0) ||
    (execution.incomplete && !execution.sessions.some(({ origin }) => origin === 'log')))

/** Whether the later execution ran every step in which the earlier one failed. */
const ranFailedSteps = (later: Execution, { steps }: Execution): boolean =>
  steps.every(
    ({ name, conclusion }) =>
      conclusion !== 'failure' || !later.steps.some(step => step.name === name && step.conclusion === 'skipped')
  )

function isOnlyCutOff({ execution }: Observation, failed: FailedAttempt, context: Context): boolean {
  if (failed.failure.kind !== 'timeout') return false
  if (!isStalled(execution, failed, context)) return true
  const lane = context.lanes.get(execution.lane) ?? []
  return (
    slowHostOf(execution, context) !== undefined &&
    lane.some(other => other !== execution && context.observer.observe(other, failed.key, failed).passed)
  )
}

function problemOf(key: string, executions: Execution[], context: Context, found: TestProblems): Problem | undefined {
  const { observer, evidence } = context
  const named = executions.map(execution => {
    const seen = observer.observe(execution, key)
    const failures = seen.failures.filter(of => {
      const cutOff = isOnlyCutOff(seen, of, context)
      if (cutOff) found.limits.push({ execution, failure: of.failure, of })
      return !cutOff
    })
    return failures.length === seen.failures.length
      ? seen
      : { ...seen, failures, failedAttempts: failures.length, standing: seen.standing && failures.length > 0 }
  })
  const latest = named.findLast(observation => observation.failures.length > 0)
  const failed = latest?.failures.at(-1)
  if (!latest || !failed) return undefined
  const observations = named.map(seen => {
    if (seen.failures.length > 0) return seen
    const { execution } = seen
    const standsIn =
      execution.attempt > latest.execution.attempt &&
      seen.testAttempts.length === 0 &&
      canStandIn(execution, failed) &&
      ranFailedSteps(execution, latest.execution)
    const passed = observer.observeRetry(execution, latest).passed
    if (!passed && standsIn) found.standIns.push(execution)
    return { ...seen, passed: passed || standsIn }
  })
  const failures: Occurrence[] = []
  for (const { execution, failures: attempts } of observations)
    for (const of of attempts) failures.push({ execution, failure: of.failure, of })
  const last = failures.at(-1)
  if (!last) return undefined
  const failing = observations.filter(observation => observation.failures.length > 0)
  const mayHaveSkipped =
    evidence.silentSkips?.has(key) === true &&
    observations.some(({ passed }) => passed) &&
    observations.every(({ testAttempts }) => testAttempts.every(({ status }) => status !== 'passed'))
  const history = evidence.base.map(run =>
    viewOfTest(run, latest.execution, underBaseKey(failed, latest.execution, run), observer)
  )
  return {
    job: latest.execution.job,
    lane: latest.execution.lane,
    // A report's spelling of a name is partly guessed, so the log's is preferred.
    test: (failures.find(({ of }) => of?.session.origin === 'log')?.of ?? failed).name,
    failures: compact(failures),
    last,
    failedIn: failing.map(({ execution }) => execution),
    failedAttempts: sumOf(observations, observation => observation.failedAttempts),
    passes: observations.filter(observation => observation.passed).map(observation => observation.execution),
    unread: executions.filter(
      execution => mayHideFailures(execution) && observer.observe(execution, key).testAttempts.length === 0
    ),
    stillFailing:
      mayHaveSkipped ||
      (latest.standing &&
        !observations.slice(observations.indexOf(latest) + 1).some(observation => observation.passed)),
    mayHaveSkipped,
    observations,
    history,
    base: history.slice(0, evidence.baselineRuns)
  }
}

/** One problem for each test that failed in any attempt of a job. */
export function testProblems(executions: Execution[], context: Context): TestProblems {
  const found: TestProblems = { problems: [], limits: [], standIns: [] }
  const keys = new Set<string>()
  for (const execution of executions) for (const key of context.observer.keysIn(execution)) keys.add(key)
  for (const key of keys) {
    const problem = problemOf(key, executions, context, found)
    if (problem) found.problems.push(problem)
  }
  return found
}

/**
 * Some tools' reports leave out the file, so tests with one title in several files share a key and are judged together.
 * The log tells them apart, and each is listed under its own name.
 */
export function apartByName(problem: Problem): Problem[] {
  if (problem.failures.length < 2) return [problem]
  const latest = problem.failures.filter(
    ({ execution, of }) => execution === problem.last.execution && of?.session.origin === 'log'
  )
  const byName = groupBy(latest, ({ of }) => of?.name ?? '')
  if (problem.test === null || byName.size < 2) return [problem]
  return [...byName].map(([test, failures]) => ({ ...problem, test, last: failures.at(-1) ?? failures[0] }))
}
