import { groupBy, unique } from '../model/collections.ts'
import type { TestAttempt, TestSession } from '../model/tests.ts'
import { toolNamed } from '../read/tools/index.ts'
import { hasStickyGpuError } from '../read/marks/poison.ts'
import { programsBehind } from './find-program.ts'
import { isLaunchable, listSuite } from './programs.ts'
import { findEntry } from './target.ts'
import type { Watched } from './watch.ts'
import { listedAs, type Suite } from './suite.ts'

/** A process in which a GPU error stuck. */
export interface Poisoning {
  /** The first test that failed with the error. */
  culprit: TestAttempt
  /** The program with the tests that did not pass after it. Absent if they cannot be run again. */
  behind?: Suite
}

/** The program that ran the test, with all of its tests. */
async function suiteOf(
  { name, session }: TestAttempt,
  watched: Watched,
  cancel: AbortSignal
): Promise<Suite | undefined> {
  if (watched.known) return watched.known
  for (const program of await programsBehind(session, watched, cancel)) {
    const listing = await listSuite(program, session.seed, cancel)
    if (listedAs(name, listing.tests)) return { ...program, ...listing }
  }
  return undefined
}

async function poisoningOf(
  session: TestSession,
  attempts: TestAttempt[],
  watched: Watched,
  cancel: AbortSignal
): Promise<Poisoning | undefined> {
  const first = attempts.find(hasStickyGpuError)
  const open = attempts.filter(({ status, failure }) => status === 'skipped' || failure?.kind === 'failure')
  if (!first || open.length < 2 || !isLaunchable(toolNamed(session.harness))) return undefined
  const { program, tree } = watched
  const entry = session.entry === undefined ? undefined : await findEntry(session.entry, program, tree.history, cancel)
  const suite = entry?.cleanedUpBy === undefined ? await suiteOf(first, watched, cancel) : undefined
  if (!suite) return { culprit: first }
  const listed = new Map(open.map(attempt => [attempt, listedAs(attempt.name, suite.tests) ?? '']))
  const placeOf = (attempt: TestAttempt): number => suite.tests.indexOf(listed.get(attempt) ?? '')
  // A quiet tool names its failures only at the end, and not in the order in which they came.
  const ordered = open.filter(attempt => listed.get(attempt))
  if (!session.namesPasses && (session.seed === undefined || suite.tool.launcher.listsShuffled))
    ordered.sort((a, b) => placeOf(a) - placeOf(b))
  const culprit = ordered.find(hasStickyGpuError)
  if (!culprit) return { culprit: first }
  // Each worker has a process of its own, so there only the error itself shows that a test was poisoned.
  const hasWorkers = tree.history.some(({ argv, parent }) => suite.tool.workers?.isWorker(argv, parent?.argv ?? []))
  const behind = ordered
    .slice(ordered.indexOf(culprit))
    .filter(attempt => attempt.key !== culprit.key && (!hasWorkers || hasStickyGpuError(attempt)))
  const tests = unique(behind.flatMap(attempt => listed.get(attempt) ?? []))
  return tests.length > 0 ? { culprit, behind: { ...suite, tests } } : undefined
}

export async function poisoningsOf(watched: Watched, cancel: AbortSignal): Promise<Poisoning[]> {
  const { testAttempts } = watched.watcher.output
  const found: (Poisoning | undefined)[] = []
  for (const [session, attempts] of testAttempts.some(hasStickyGpuError)
    ? groupBy(testAttempts, ({ session }) => session)
    : [])
    found.push(await poisoningOf(session, attempts, watched, cancel))
  return found.filter(poisoning => poisoning !== undefined)
}
