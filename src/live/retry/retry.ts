import { groupBy, sumOf } from '../../model/collections.ts'
import { messageOf, UserError } from '../../text/errors.ts'
import { count, list } from '../../text/phrases.ts'
import type { TestAttempt, TestSession } from '../../model/tests.ts'
import { toolNamed, traitsOf } from '../../read/tools/index.ts'
import type { Program } from '../../read/tools/launch.ts'
import { commandAsTool, programsBehind } from '../find-program.ts'
import { inScratch, listTests, type TestProgram } from '../programs.ts'
import { resetBefore } from '../reset.ts'
import { runPart, runRound, type Round } from '../resume.ts'
import type { Supervisor } from '../supervisor.ts'
import type { Watched } from '../watch.ts'
import { whyNeverCleared } from './clearable.ts'
import { skipsInRunnerLogs, withoutLearnedOrder } from './runner-files.ts'
import { differenceOf, isAlike, type Failed } from './same-experiment.ts'
import { whyStartDiffers, type Start } from './same-start.ts'
import { furtherFailureIn, whyWrapperMayHaveFailed } from './wrapper-checks.ts'
import { listedAs } from '../suite.ts'

/** More failures than this are no bad luck. */
const MOST_RETRIED = 50

const failuresIn = ({ first, all }: Round): Failed[] =>
  all.flatMap(part =>
    part.watcher.output.testAttempts
      .filter(({ failure }) => failure)
      .map(attempt => ({ attempt, part, wasResumed: part !== first }))
  )

/** The first failure of each test. */
const distinct = (failures: Failed[]): Failed[] =>
  [
    ...groupBy(failures, ({ attempt }) =>
      [attempt.session.harness, attempt.session.entry, attempt.key].join('\n')
    ).values()
  ].map(([first]) => first)

/** Whether a run shows that the test passed: by name, or as part of a passing run that names no passes. */
export function showsPass({ watcher: { output } }: Watched, { key, session }: TestAttempt): boolean {
  const attempts = output.testAttempts.filter(attempt => attempt.key === key && isAlike(attempt.session, session))
  if (attempts.length > 0) return attempts.every(({ status }) => status === 'passed')
  const holders = output.sessions.filter(other => isAlike(other, session))
  if (holders.length > 0)
    return holders.some(holder => holder.finished && !holder.namesPasses && holder.unnamedPasses > 0)
  return output.testAttempts.some(
    attempt => attempt.name === session.entry && attempt.status === 'passed' && traitsOf(attempt.session).runsPrograms
  )
}

/** Where passes are only counted, a retry that skips more tests than the first run may have skipped the failed one. */
function mayHaveSkipped({ watcher: { output } }: Watched, { attempt: { session, key }, part }: Failed): boolean {
  if (output.testAttempts.some(attempt => attempt.key === key)) return false
  const skipsIn = (sessions: TestSession[]): number =>
    sumOf(sessions, other => (isAlike(other, session) ? other.skipped : 0))
  const before = part.watcher.output.sessions
  // A program that was cut short has not counted its skips.
  return session.finished && part.known === undefined && skipsIn(output.sessions) > skipsIn(before)
}

/** Runs the reset for the next launch. If it fails, that is told, and there is no such launch. */
async function hasReset(command: Program, supervisor: Supervisor): Promise<boolean> {
  try {
    await resetBefore(command, supervisor.reset, supervisor)
    return supervisor.mayStartTests
  } catch (error) {
    if (!(error instanceof UserError)) throw error
    for (const line of messageOf(error).split('\n')) supervisor.log.aside(line)
    return false
  }
}

/** Whether the test passes by itself in one of the tries. */
async function passesAlone(
  failed: TestAttempt,
  test: string,
  suite: TestProgram,
  tries: number,
  command: Program,
  supervisor: Supervisor
): Promise<boolean> {
  for (let attempt = 1; attempt <= tries && (await hasReset(command, supervisor)); attempt++) {
    const note = `Retrying ${failed.name} alone (${attempt} of ${tries}).`
    const opening = { mark: { kind: 'alone', entry: failed.session.entry, test: failed.name } as const, note }
    const { watched } = await inScratch(async (scratch, prepare) => {
      const subset = { tests: [test], seed: failed.session.seed, scratch, standalone: true }
      const program = await prepare(suite.tool.launcher.select(suite.program, subset))
      return runPart(program, supervisor, { opening, known: { ...suite, tests: [test] } })
    })
    if (watched.exitCode === 0 && showsPass(watched, failed)) return true
    if (watched.stops.length > 0) return false
  }
  return false
}

/** Runs the command again, bound to the order in which the tests failed. A test tool keeps its first reports. */
function replay(
  command: Program,
  direct: TestProgram | undefined,
  failures: TestAttempt[],
  [attempt, retries]: [number, number],
  supervisor: Supervisor
): Promise<Round> {
  const { harness, seed } = failures.find(({ session }) => session.seed !== undefined)?.session ?? {}
  const note = `Retrying the whole command, in its first order (${attempt} of ${retries}).`
  const options = { opening: { mark: { kind: 'again' } as const, note } }
  if (!direct) {
    const variables = seed === undefined ? {} : toolNamed(harness)?.launcher?.seedVariables?.(seed)
    const named = toolNamed(failures[0]?.session.harness)?.workers?.withNames?.(command) ?? command
    return runRound({ ...named, env: { ...named.env, ...variables } }, supervisor, options)
  }
  const { launcher } = direct.tool
  return inScratch(async (scratch, prepare) => {
    const launch = launcher.withReportSuffix(launcher.withSeed(direct.program, seed), `retry-${attempt}`, scratch)
    return runRound(await prepare(launch), supervisor, options)
  })
}

/** The failures that a retry of the whole command might clear. A test that fails alone is real. */
async function afterTriesAlone(
  failures: TestAttempt[],
  direct: TestProgram,
  retries: number,
  command: Program,
  supervisor: Supervisor
): Promise<TestAttempt[]> {
  const listed = await listTests(direct, failures[0]?.session.seed, supervisor.cancel)
  const open: TestAttempt[] = []
  for (const failed of failures) {
    // A failure of a whole suite or file cannot be selected.
    const test = listedAs(failed.name, listed)
    if (test === undefined || (await passesAlone(failed, test, direct, retries, command, supervisor))) open.push(failed)
  }
  return open
}

/**
 * Tries alone the tests that failed in every run of a script. That clears nothing, but it tells a test that is broken
 * from one that an earlier test breaks.
 */
async function tryScriptTestsAlone(failures: TestAttempt[], first: Round, supervisor: Supervisor): Promise<void> {
  for (const [session, failed] of groupBy(failures, failure => failure.session)) {
    const [program] = await programsBehind(session, first.first, supervisor.cancel)
    if (program) await afterTriesAlone(failed, program, 1, first.first.program, supervisor)
  }
}

/** Why no retry may clear what went wrong in a round. The tests that were stopped as hangs are judged apart. */
const whyRoundStands = ({ all }: Round): string | undefined =>
  all
    .filter(({ stops }) => stops.length === 0)
    .map(whyNeverCleared)
    .find(Boolean)

/**
 * Retries a failed command, and says whether it may count as passed. That takes a whole run that passes with every
 * test that had failed, as the same experiment.
 */
export async function retry(first: Round, retries: number, start: Start, supervisor: Supervisor): Promise<boolean> {
  const { log, cancel } = supervisor
  const { program } = first.first
  const refuse = (why: string): false => (log.aside(`Retrying cannot clear this failure, as ${why}.`), false)
  let failures = distinct(failuresIn(first))
  if (failures.length > MOST_RETRIED) return refuse(`${count(failures.length, 'test')} failed`)
  const whyNotAsAtFirst = (): Promise<string | undefined> =>
    whyStartDiffers(
      program,
      failures.map(({ attempt }) => attempt),
      start,
      cancel
    )
  const firstObstacle =
    whyRoundStands(first) ??
    (await whyWrapperMayHaveFailed(first.first)) ??
    // A reset may yet put back what the tests have changed.
    (supervisor.reset ? undefined : await whyNotAsAtFirst())
  if (firstObstacle) return refuse(firstObstacle)

  const direct = await commandAsTool(first.first)
  const attempts = failures.map(({ attempt }) => attempt)
  const open =
    direct && attempts.length > 0 ? await afterTriesAlone(attempts, direct, retries, program, supervisor) : attempts
  const stopped = first.all.flatMap(({ stops }) => stops)
  const isHang = ({ name }: TestAttempt): boolean => stopped.some(({ test, entry }) => name === (test ?? entry))
  const mayPass = (): boolean => open.length === attempts.length && supervisor.stops === 0
  // Even where the step stays red, a retry tells the flakes among its failures from the rest.
  let unsettled = open.filter(failed => !isHang(failed))
  const runs = [first.first]
  for (let number = 1; number <= retries && supervisor.mayStartTests; number++) {
    if (unsettled.length === 0 && !mayPass()) return false
    if (!(await hasReset(program, supervisor))) return false
    const changed = await whyNotAsAtFirst()
    if (changed) return refuse(changed)
    const round = await withoutLearnedOrder(first.first, () =>
      replay(program, direct, attempts, [number, retries], supervisor)
    )
    if (cancel.aborted) return false
    const passed = failures.filter(({ attempt }) => showsPass(round.first, attempt))
    const skips = await skipsInRunnerLogs(round.first, attempts)
    const skipped = passed.find(failed => skips.has(failed.attempt.key) || mayHaveSkipped(round.first, failed))
    let difference = skipped && `it may have skipped ${skipped.attempt.name}`
    for (const failed of passed) difference ??= await differenceOf(failed, round.first, !direct, cancel)
    if (round.exitCode === 0) for (const run of runs) difference ??= await furtherFailureIn(run, round.first)
    runs.push(round.first)
    if (difference) log.mark({ kind: 'differed' }, { note: `That retry does not count, as ${difference}.` })
    else unsettled = unsettled.filter(failed => !passed.some(({ attempt }) => attempt === failed))
    const obstacle = whyRoundStands(round)
    if (obstacle) return refuse(obstacle)
    failures = distinct([...failures, ...failuresIn(round)])
    if (difference || round.exitCode !== 0 || !mayPass()) continue
    if (passed.length === failures.length) {
      log.aside(
        `A retry has cleared ${list(failures.map(({ attempt }) => attempt.name))}. A triage lists that as a flake.`
      )
      return true
    }
    log.aside('The retry passed, but it did not show every failed test pass, so the failure stands.')
  }
  if (!direct && supervisor.mayStartTests) await tryScriptTestsAlone(unsettled, first, supervisor)
  return false
}
