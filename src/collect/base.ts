import type { Scope } from '../model/config.ts'
import type { Execution, RunEvidence } from '../model/execution.ts'
import type { Run } from '../model/run.ts'
import { BaseReader, failedTestsOf } from './base-reader.ts'
import { DigestStore } from './digest-store.ts'
import { Gaps } from './gaps.ts'
import { RunReader, type Reading } from './run-reader.ts'

/** How many runs before the base may give a test its record, and how many of those may be read from logs. */
const OLDER_RUNS = 60
const OLDER_RUNS_FROM_LOGS = 15

export interface Base {
  /** The newest runs of the base branch, newest first. */
  recent: BaseReader[]
  /** The runs before those, newest first. */
  older: Run[]
  digests?: DigestStore
}

const openRun = async (reading: Reading, scope: Scope, run: Run): Promise<BaseReader> =>
  new BaseReader(await RunReader.open(reading, run), scope.artifacts)

/** Lists the runs of the base branch, and the jobs of the recent ones. */
export async function listBase(reading: Reading, scope: Scope): Promise<Base> {
  const { source, gaps } = reading
  if (scope.baselineRuns === 0) return { recent: [], older: [] }
  const list = (): Promise<Run[]> => source.baseRuns(scope.baselineWorkflows, scope.baselineRuns + OLDER_RUNS)
  const runs = (await gaps.around("the list of the base's runs", list)) ?? []
  return {
    recent: await Promise.all(runs.slice(0, scope.baselineRuns).map(run => openRun(reading, scope, run))),
    older: runs.slice(scope.baselineRuns),
    digests: scope.digests ? new DigestStore(source, runs) : undefined
  }
}

/** Reads what the recent base runs can say about the given executions of the target. */
export async function readRecentRuns({ gaps }: Reading, { recent, digests }: Base, wanted: Execution[]): Promise<void> {
  if (wanted.length === 0) return
  await digests?.load(
    recent.map(({ reader }) => reader.run),
    gaps
  )
  for (const { reader } of recent) reader.useDigestAsProof(digests?.get(reader.run)?.executions)
  await Promise.all(recent.map(run => run.readSameJobs(wanted)))
  const tests = failedTestsOf(wanted)
  await Promise.all(recent.map(run => run.searchFor(tests)))
}

/** Reads older runs for as long as a test fails in them, to find the last good one. What is missing there is no gap. */
export async function readOlderRuns(
  reading: Reading,
  scope: Scope,
  { recent, older, digests }: Base,
  wanted: Execution[]
): Promise<RunEvidence[]> {
  if (wanted.length === 0 || older.length === 0) return []
  const quiet = { ...reading, gaps: new Gaps() }
  const neverPassing = recent.reduce((left, run) => run.inState(left, 'failing', 'silent'), failedTestsOf(wanted))
  let failing = [...new Set(recent.flatMap(run => run.inState(neverPassing, 'failing')))]
  const lanes = new Set(wanted.map(({ lane }) => lane))
  digests?.narrow(lane => lanes.has(lane))
  await digests?.load(older, quiet.gaps)

  const found: RunEvidence[] = []
  for (const [index, run] of older.entries()) {
    if (failing.length === 0 || index >= OLDER_RUNS_FROM_LOGS) {
      // A run with no digest may have passed, so it must end a streak of failures.
      found.push(digests?.get(run) ?? { run, executions: [], unlisted: true })
      continue
    }
    const baseRun = await openRun(quiet, scope, run)
    baseRun.reader.useDigest(digests?.get(run)?.executions)
    await baseRun.readSameJobs(failing.map(({ execution }) => execution))
    await baseRun.searchFor(failing)
    failing = baseRun.inState(failing, 'failing', 'silent')
    found.push(baseRun.evidence())
  }
  return found
}
