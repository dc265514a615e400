import { groupBy } from '../model/collections.ts'
import { redact } from '../text/redact.ts'
import type { TestAttempt, TestSession } from '../model/tests.ts'
import type { Output } from '../read/console/output.ts'
import { toolNamed, traitsOf } from '../read/tools/index.ts'
import type { Position, UnfinishedRun } from '../read/tools/launch.ts'
import { programsBehind } from './find-program.ts'
import { isLaunchable, listSuite } from './programs.ts'
import { mixedShardsOf, positionAmongShards, ranSideBySide, stopByListing } from './shards.ts'
import type { Stop } from './stalls.ts'
import { findEntry, testProcesses } from './target.ts'
import { STOPPED_CODE, type Watched } from './watch.ts'
import { type Suite, type Interruption, listedAs, endedItsProgram } from './suite.ts'

const LEAST_LISTING_MS = 10_000

/** A runner that does not print an entry's limit shows it when the entry runs into it. */
function limitOf({ entry }: TestSession, last: TestAttempt | undefined, attempts: TestAttempt[]): number | undefined {
  const holder =
    entry === undefined
      ? undefined
      : attempts.find(({ name, session }) => name === entry && traitsOf(session).runsPrograms)
  return holder?.limitMs ?? (last?.failure?.kind === 'timeout' ? holder?.durationMs : undefined)
}

/** Where a session had got to, by the names that it printed or else by its listing's order. */
function positionOf({ tool, session, attempts, test }: Interruption, listed: string[]): Position | undefined {
  const interrupted = test === undefined ? undefined : listedAs(test, listed)
  if (test !== undefined && interrupted === undefined) return undefined
  if (session.namesPasses) {
    const known = new Set(listed)
    const started = attempts.flatMap(({ name }) => (known.has(name) ? name : (listedAs(name, listed) ?? [])))
    return { interrupted, started }
  }
  if (interrupted === undefined || (session.seed !== undefined && !tool.launcher.listsShuffled)) return undefined
  const started = listed.slice(0, listed.indexOf(interrupted) + 1)
  // If the listing had another order than the run, tests would be skipped unseen. A closing summary can show that.
  const counted = attempts.length + session.unnamedPasses + session.skipped + (session.unnamedFailures ?? 0)
  return session.finished && counted !== started.length ? undefined : { interrupted, started }
}

/** Finds the first suite in which the interruption has a place, and fills in what is left of it. */
async function locate(
  interruption: Interruption,
  quiet: UnfinishedRun | undefined,
  suites: (() => Promise<Suite>)[],
  namedByShards: Set<string> | undefined
): Promise<Interruption> {
  const { session, tool } = interruption
  const isQuiet = tool.launcher.followQuiet !== undefined && !quiet?.namesTests
  let reportPath: string | undefined
  for (const load of suites) {
    const suite = await load()
    reportPath ??= suite.reportPath
    const position = isQuiet
      ? quiet?.positionIn(suite.tests)
      : namedByShards
        ? positionAmongShards(interruption, suite.tests, namedByShards)
        : positionOf(interruption, suite.tests)
    if (!position || suite.tests.length === 0) continue
    const started = new Set(position.started)
    const tests = suite.tests.filter(test => !started.has(test))
    // Another start of the same program, with another filter or shard, would be left with another number.
    const isCounted = tool.traits.announcesCount && !isQuiet && session.namesPasses && !namedByShards
    if (isCounted && tests.length !== session.unrun) continue
    const test = isQuiet ? position.interrupted : interruption.test
    return { ...interruption, test, position, reportPath: suite.reportPath, rest: { ...suite, tests } }
  }
  return { ...interruption, reportPath }
}

/** The stop that cut short the session at this position, if one did. */
function stopOf(
  { tool, session, test }: Pick<Interruption, 'tool' | 'session' | 'test'>,
  index: number,
  stops: Stop[],
  { testAttempts }: Output
): Stop | undefined {
  const named = stops.find(
    ({ entry, sessionsFrom, test: stalled, tool: stopped }) =>
      entry === session.entry &&
      (stopped ?? tool) === tool &&
      (stalled === undefined || !stopped ? entry !== undefined || index >= sessionsFrom : redact(stalled) === test)
  )
  // Behind a wrapper's buffer, the test that seemed to be running had long ended, or none had been seen.
  const namesTheHungTest = ({ test: stalled, entry }: Stop): boolean =>
    testAttempts.some(
      attempt =>
        endedItsProgram(attempt) &&
        attempt.session.entry === entry &&
        (stalled === undefined ? entry !== undefined : attempt.name === redact(stalled))
    )
  return named ?? stops.find(stop => stop.tool === tool && index >= stop.sessionsFrom && !namesTheHungTest(stop))
}

/** Whether a later start of the same tool, in the same entry, ran the test of the session at this position. */
function ranAgain(test: string | undefined, index: number, { sessions, testAttempts }: Output): boolean {
  const { entry, harness } = sessions[index] ?? {}
  const later = new Set(sessions.slice(index + 1).filter(other => other.entry === entry && other.harness === harness))
  return testAttempts.some(({ name, session }) => name === test && later.has(session))
}

/**
 * Whether a command that passed has hidden a crash, as a pipe into tee does. A runner that passed the entry has
 * expected it, and a program in the background may just not have ended.
 */
const isHiddenCrash = async ({ entry }: TestSession, test: string | undefined, { tree }: Watched): Promise<boolean> =>
  entry === undefined && test !== undefined && (await testProcesses(tree.scan())).size === 0

/** The test programs that were cut short. `known` is the suite that was started, if that is known. */
export async function interruptionsOf(watched: Watched, cancel: AbortSignal, known?: Suite): Promise<Interruption[]> {
  const { output, followers, overflowed } = watched.watcher
  // If the command's own time limit ended it, its time is up.
  const timedOut = watched.exitCode === STOPPED_CODE && watched.stops.length === 0 && !known
  if (timedOut || overflowed) return []
  const attemptsOf = groupBy(output.testAttempts, ({ session }) => session)
  const stops = new Set(watched.stops.filter(({ worker }) => !worker))
  const quietRuns = new Map([...followers].map(([tool, follower]) => [tool, follower.unfinished()]))
  const found: Interruption[] = []
  const mixed = await mixedShardsOf(watched, [...stops], cancel)
  for (const [index, session] of output.sessions.entries()) {
    const tool = toolNamed(session.harness)
    if (session.entry === undefined && mixed.some(shard => shard.tool === tool)) continue
    const attempts: TestAttempt[] = attemptsOf.get(session) ?? []
    const last = attempts.at(-1)
    if (!isLaunchable(tool) || (session.finished && !(tool.launcher.summarisesCrash && endedItsProgram(last)))) continue
    const quiet = quietRuns.get(tool)?.shift()
    // A test's result may be printed before its tear-down.
    const test = endedItsProgram(last) || (quiet?.namesTests && quiet.isInTearDown) ? last?.name : undefined
    const alike = output.sessions.filter(({ harness, entry }) => harness === tool.name && entry === undefined)
    const mayBeShard = session.entry === undefined && alike.length > 1 && test !== undefined
    const ofShard = mayBeShard ? await stopByListing(tool, test, [...stops], cancel) : undefined
    const stop = ofShard ? ofShard.stop : stopOf({ tool, session, test }, index, [...stops], output)
    if (stop) stops.delete(stop)
    // A runner that retries an entry, or a script that then passes, has started all of the tests again by itself.
    const wasRetried = (session.entry !== undefined || watched.exitCode === 0) && ranAgain(test, index, output)
    if (watched.exitCode === 0 && (known || !(await isHiddenCrash(session, test, watched)))) continue
    // Rows of dots do not tell which of the programs that ran side by side has crashed.
    const isAnyShard =
      !stop && test === undefined && alike.includes(session) && (await ranSideBySide(tool, stop, watched))
    const programs =
      known || wasRetried || isAnyShard ? [] : await programsBehind(session, watched, cancel, stop?.processes)
    // A program that hangs as it loads its tests hangs in a listing too. One that does not needs no longer than its run.
    const listingMs = stop && Math.max(LEAST_LISTING_MS, 2 * stop.runningMs)
    const suites = known
      ? [(): Promise<Suite> => Promise.resolve(known)]
      : programs.map(program => async () => ({
          ...program,
          ...(await listSuite(program, session.seed, cancel, listingMs))
        }))
    const limitMs = limitOf(session, last, output.testAttempts)
    const entry =
      session.entry === undefined || wasRetried
        ? undefined
        : await findEntry(session.entry, watched.program, watched.tree.history, cancel)
    const { cleanedUpBy, failsOn } = entry ?? {}
    if (!stop && wasRetried && session.entry === undefined) continue
    const interruption = { tool, session, attempts, stop, test, wasRetried, limitMs, cleanedUpBy, failsOn }
    const isShard = mayBeShard && session.namesPasses && !session.repeated && (await ranSideBySide(tool, stop, watched))
    const named = isShard
      ? new Set(alike.flatMap(other => attemptsOf.get(other) ?? []).map(({ name }) => name))
      : undefined
    found.push(await locate(interruption, quiet, suites, named))
  }
  return [...found, ...mixed]
}
