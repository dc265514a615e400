import type { TestSession } from '../model/tests.ts'
import { isWithin, type Member } from './processes/tree.ts'
import { programOf, recognise, runsEntry, type TestProgram } from './programs.ts'
import { programsInScript } from './read-script.ts'
import { findEntry, testProcesses } from './target.ts'
import type { Watched } from './watch.ts'

/** Listing is a start of the program, so only a few candidates are tried. */
const MOST_CANDIDATES = 6

export async function programsOf(members: Member[]): Promise<TestProgram[]> {
  const found: TestProgram[] = []
  for (const [{ origin }, tool] of await testProcesses(members))
    if (origin) found.push({ tool, program: await programOf(origin) })
  return found
}

/** The command, if it is itself a test tool or turned into one, so that nothing was to run after the tests. */
export async function commandAsTool({ program, tree }: Watched): Promise<TestProgram | undefined> {
  return (await recognise(program)) ?? (await programsOf(tree.root ? [tree.root] : []))[0]
}

export async function programsOfScript({ program }: Watched): Promise<TestProgram[]> {
  const programs = await Promise.all((await programsInScript(program)).map(recognise))
  return programs.filter(found => found !== undefined)
}

async function ofEntry(name: string, watched: Watched, members: Member[], cancel: AbortSignal): Promise<TestProgram[]> {
  const entry = await findEntry(name, watched.program, watched.tree.history, cancel)
  if (!entry) return []
  const listed = entry.exact ? await recognise(entry.program) : undefined
  if (listed) return [listed]
  const roots = members.filter(member => runsEntry(member, entry))
  return programsOf(members.filter(member => roots.some(root => isWithin(member, root))))
}

/**
 * The programs that may have printed a session, the likeliest first. `stopped` are its processes, if they are known.
 * Nothing is taken from the output's text: only from the command, its script, the system, or a runner's own listing.
 */
export async function programsBehind(
  session: TestSession,
  watched: Watched,
  cancel: AbortSignal,
  stopped: Member[] = []
): Promise<TestProgram[]> {
  const direct = await recognise(watched.program)
  const noticedAt = watched.watcher.noticedAt.get(session) ?? Infinity
  const latestFirst = watched.tree.history.filter(({ seenAt }) => seenAt <= noticedAt).reverse()
  let found = direct ? [direct] : await programsOf(stopped)
  if (found.length === 0)
    found =
      session.entry === undefined
        ? [...(await programsOf(latestFirst)), ...(await programsOfScript(watched))]
        : await ofEntry(session.entry, watched, latestFirst, cancel)
  return found.filter(({ tool }) => tool.name === session.harness).slice(0, MOST_CANDIDATES)
}
