import { unique } from '../model/collections.ts'
import type { Position } from '../tools/launch.ts'
import { listedAs, type Interruption } from './interruptions.ts'
import type { Member } from './processes/tree.ts'
import { listTests, programOf, type LaunchableTool } from './programs.ts'
import type { Stop } from './stalls.ts'
import { testProcesses } from './target.ts'
import type { Watched } from './watch.ts'

/** Programs that a script starts side by side mix their lines. Only its own listing tells which tests a process had. */

/**
 * Whether a tool's sessions may have mixed their lines: two of its processes were seen alive at once, or one that ended
 * too soon to be seen began while a stopped one was running.
 */
export async function ranSideBySide(
  tool: LaunchableTool,
  stop: Stop | undefined,
  { tree, watcher }: Watched
): Promise<boolean> {
  const processes = [...(await testProcesses(tree.history))].flatMap(([member, other]) =>
    other === tool ? member : []
  )
  const isAlive = ({ seenAt, endedAt = Infinity }: Member, at: number): boolean => seenAt <= at && at < endedAt
  const begunInStopped = watcher.output.sessions.filter(
    session =>
      session.harness === tool.name &&
      stop?.processes?.some(member => isAlive(member, watcher.noticedAt.get(session) ?? Infinity))
  )
  return (
    begunInStopped.length > 1 ||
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
  { test, session }: Interruption,
  listed: string[],
  named: Set<string>
): Position | undefined {
  const interrupted = test === undefined ? undefined : listedAs(test, listed)
  if (interrupted === undefined) return undefined
  const mayHaveRun = session.seed === undefined ? listed.slice(0, listed.indexOf(interrupted)) : listed
  return { interrupted, started: unique([...mayHaveRun.filter(name => named.has(name)), interrupted]) }
}
