import { unique } from '../model/collections.ts'
import type { Position } from '../read/tools/launch.ts'
import type { Member } from './processes/tree.ts'
import { listSuite, listTests, programOf, type LaunchableTool } from './programs.ts'
import type { Stop } from './stalls.ts'
import { testProcesses } from './target.ts'
import type { Watched } from './watch.ts'
import { endedItsProgram, listedAs, type Interruption } from './suite.ts'

/** Programs that a script starts side by side mix their lines. Only its own listing tells which tests a process had. */

const isAlive = ({ seenAt, endedAt = Infinity }: Member, at: number): boolean => seenAt <= at && at < endedAt

/** How many sessions of its tool began in the output while the stopped process ran. None do if all print to files. */
const sessionsDuring = ({ tool, processes = [] }: Stop, { watcher }: Watched): number =>
  watcher.output.sessions.filter(
    session =>
      session.harness === tool?.name &&
      processes.some(member => isAlive(member, watcher.noticedAt.get(session) ?? Infinity))
  ).length

/**
 * Whether a tool's sessions may have mixed their lines: two of its processes were seen alive at once, or one that ended
 * too soon to be seen began while a stopped one was running.
 */
export async function ranSideBySide(tool: LaunchableTool, stop: Stop | undefined, watched: Watched): Promise<boolean> {
  const processes = [...(await testProcesses(watched.tree.history))].flatMap(([member, other]) =>
    other === tool ? member : []
  )
  return (
    (stop !== undefined && sessionsDuring(stop, watched) > 1) ||
    processes.some(({ seenAt }) => processes.filter(member => isAlive(member, seenAt)).length > 1)
  )
}

/** The stop, if any, of the process that has this test. Undefined if the stopped programs cannot list their tests. */
export async function stopByListing(
  tool: LaunchableTool,
  test: string,
  stops: Stop[],
  cancel: AbortSignal
): Promise<{ stop?: Stop } | undefined> {
  for (const stop of stops.filter(stop => stop.tool === tool && stop.entry === undefined)) {
    const origin = stop.processes?.[0]?.origin
    const listed = origin ? await listTests({ tool, program: await programOf(origin) }, undefined, cancel) : []
    if (listed.length === 0) return undefined
    // The test that was in flight at the stop may have been another program's.
    const stalled = stop.test === undefined ? undefined : listedAs(stop.test, listed)
    const wanted = listedAs(test, listed)
    if (wanted !== undefined && (stalled ?? wanted) === wanted) return { stop }
  }
  return {}
}

/**
 * Where a program had got to, given the names of the results of all the programs. A listing has the order of a run
 * that is not shuffled, so later tests with a result are another program's namesakes.
 */
export function positionAmongShards(
  { test, session }: Pick<Interruption, 'test' | 'session'>,
  listed: string[],
  named: Set<string>
): Position | undefined {
  const interrupted = test === undefined ? undefined : listedAs(test, listed)
  if (interrupted === undefined) return undefined
  const mayHaveRun = session.seed === undefined ? listed.slice(0, listed.indexOf(interrupted)) : listed
  return { interrupted, started: unique([...mayHaveRun.filter(name => named.has(name)), interrupted]) }
}

/** The stopped programs of a tool whose mixed lines show no test in flight. Each is placed by its stack instead. */
export async function mixedShardsOf(watched: Watched, stops: Stop[], cancel: AbortSignal): Promise<Interruption[]> {
  const { sessions, testAttempts } = watched.watcher.output
  const found: Interruption[] = []
  for (const stop of stops) {
    const { tool, entry, lastWords } = stop
    const origin = stop.processes?.[0]?.origin
    const session = sessions.findLast(({ harness, finished }) => harness === tool?.name && !finished)
    if (!tool?.launcher.testsOnStack || !origin || !session || entry !== undefined || watched.known) continue
    // A test may start its own tool, whose lines then stand among those of its only process.
    if (!(await ranSideBySide(tool, undefined, watched)) || sessionsDuring(stop, watched) === 0) continue
    const program = { tool, program: await programOf(origin) }
    const suite = { ...program, ...(await listSuite(program, undefined, cancel)) }
    const results = testAttempts.filter(attempt => attempt.session.harness === tool.name && !endedItsProgram(attempt))
    const named = new Set(results.map(({ name }) => name))
    const onStack = tool.launcher.testsOnStack(tool.launcher.readStacks?.(lastWords)[0] ?? [], suite.tests)
    // The cases of a test with parameters share its frame, and only a console that names results tells them apart.
    const test =
      onStack.length === 1
        ? onStack[0]
        : results.some(({ failure }) => !failure)
          ? onStack.find(name => !named.has(name))
          : undefined
    const position = positionAmongShards({ test, session }, suite.tests, named)
    const rest = position && { ...suite, tests: suite.tests.filter(name => !position.started.includes(name)) }
    found.push({ tool, session, attempts: [], stop, test, wasRetried: false, position, rest })
  }
  return found
}
