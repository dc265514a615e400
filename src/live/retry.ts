import { groupBy } from '../model/collections.ts'
import { count } from '../model/phrases.ts'
import type { TestAttempt, TestSession } from '../model/tests.ts'
import { toolNamed, traitsOf } from '../tools/index.ts'
import type { Program } from '../tools/launch.ts'
import { commandAsTool, programsBehind } from './find-program.ts'
import { listedAs } from './interruptions.ts'
import { inScratch, listTests, type TestProgram } from './programs.ts'
import { runPart, runRound, type Round } from './resume.ts'
import type { Supervisor } from './supervisor.ts'
import type { Watched } from './watch.ts'

/** More failures than this are no bad luck. */
const MOST_RETRIED = 50

const failuresIn = ({ all }: Round): TestAttempt[] =>
  all.flatMap(({ watcher }) => watcher.output.testAttempts.filter(({ failure }) => failure))

/** Whether a run shows that the test passed: by name, or as part of a passing run that names no passes. */
export function showsPass({ watcher: { output } }: Watched, { key, session }: TestAttempt): boolean {
  const isAlike = ({ harness, entry }: TestSession): boolean => harness === session.harness && entry === session.entry
  const attempts = output.testAttempts.filter(attempt => attempt.key === key && isAlike(attempt.session))
  if (attempts.length > 0) return attempts.every(({ status }) => status === 'passed')
  const holders = output.sessions.filter(isAlike)
  if (holders.length > 0)
    return holders.some(holder => holder.finished && !holder.namesPasses && holder.unnamedPasses > 0)
  return output.testAttempts.some(
    attempt => attempt.name === session.entry && attempt.status === 'passed' && traitsOf(attempt.session).runsPrograms
  )
}

/** A pass in another order says nothing of the order that failed. */
const keptOrder = ({ watcher: { output } }: Watched, { session }: TestAttempt): boolean =>
  session.seed === undefined ||
  output.sessions.some(({ harness, seed }) => harness === session.harness && seed === session.seed)

/** Whether the test passes by itself in one of the tries. */
async function passesAlone(
  failed: TestAttempt,
  test: string,
  suite: TestProgram,
  tries: number,
  supervisor: Supervisor
): Promise<boolean> {
  for (let attempt = 1; attempt <= tries && supervisor.mayStartTests; attempt++) {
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
    return runRound({ ...command, env: { ...command.env, ...variables } }, supervisor, options)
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
  supervisor: Supervisor
): Promise<TestAttempt[]> {
  const listed = await listTests(direct, failures[0]?.session.seed, supervisor.cancel)
  const open: TestAttempt[] = []
  for (const failed of failures) {
    // A failure of a whole suite or file cannot be selected.
    const test = listedAs(failed.name, listed)
    if (test === undefined || (await passesAlone(failed, test, direct, retries, supervisor))) open.push(failed)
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
    if (program) await afterTriesAlone(failed, program, 1, supervisor)
  }
}

/**
 * Retries a failed command, and says whether it may count as passed. That takes a whole run of the command that
 * passes, in the first order, with every test that had failed. A hang is never cleared.
 */
export async function retry(first: Round, retries: number, supervisor: Supervisor): Promise<boolean> {
  const { log } = supervisor
  const failures = [
    ...new Map(failuresIn(first).map(failed => [`${failed.session.entry}\n${failed.key}`, failed])).values()
  ]
  if (failures.length > MOST_RETRIED) {
    log.aside(`Nothing is retried, as ${count(failures.length, 'test')} failed.`)
    return false
  }
  const direct = await commandAsTool(first.first)
  const open = direct && failures.length > 0 ? await afterTriesAlone(failures, direct, retries, supervisor) : failures
  const stopped = first.all.flatMap(({ stops }) => stops)
  const isReal = open.length < failures.length
  const isHang = ({ name, failure }: TestAttempt): boolean =>
    failure?.kind === 'timeout' || stopped.some(({ test, entry }) => name === (test ?? entry))
  const mayPass = (): boolean => !isReal && supervisor.stops === 0 && !failures.some(isHang)
  let unsettled = open.filter(failed => !isHang(failed))
  for (let attempt = 1; attempt <= retries && supervisor.mayStartTests; attempt++) {
    if (unsettled.length === 0 && !mayPass()) return false
    const round = await replay(first.first.program, direct, failures, [attempt, retries], supervisor)
    const clears = (failed: TestAttempt): boolean => showsPass(round.first, failed) && keptOrder(round.first, failed)
    unsettled = unsettled.filter(failed => !clears(failed))
    if (round.exitCode !== 0 || !mayPass()) continue
    if (failures.every(clears)) return true
    log.aside('The retry passed, but it did not show every failed test pass in the first order, so the failure stands.')
  }
  if (!direct && supervisor.mayStartTests) await tryScriptTestsAlone(unsettled, first, supervisor)
  return false
}
