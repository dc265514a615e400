import { lanesIn } from '../../judge/compare/base.ts'
import type { Scope } from '../../model/config.ts'
import type { Execution, RunEvidence } from '../../model/execution.ts'
import { BaseReader, failedTestsOf, type FailedTest } from './reader.ts'
import type { Base } from './base.ts'
import { Gaps } from '../gaps.ts'
import { canAffordAll, unreadLogs } from '../runs/optional-logs.ts'
import { RunReader } from '../runs/run-reader.ts'
import type { Collector } from '../collector.ts'

/** Finds when the base broke, and whether it has been fixed since. No verdict rests on this, so it leaves no gap. */

const OLDER_RUNS_FROM_LOGS = 15
const NEWER_RUNS = 3

/** Failures of the target that the base has too: tests, and the executions whose build failed. */
interface Failures {
  tests: FailedTest[]
  builds: Execution[]
}

const failuresOf = (executions: Execution[]): Failures => ({
  tests: failedTestsOf(executions),
  builds: executions.filter(({ causes }) => causes.some(({ kind }) => kind === 'build'))
})

const executionsOf = ({ tests, builds }: Failures): Execution[] => [
  ...new Set([...tests.map(({ execution }) => execution), ...builds])
]

/** The failures that this base run has too, and those of work that it did not run. */
function notPassingIn(baseRun: BaseReader, { tests, builds }: Failures): Failures {
  const [red, present] = [baseRun.redLanes(), baseRun.lanesAmong(lanesIn(builds))]
  return {
    tests: baseRun.inState(tests, 'failing', 'silent'),
    builds: builds.filter(({ lane }) => red.has(lane) || !present.has(lane))
  }
}

/** The failures that at least one of the runs has. */
function failingIn(runs: BaseReader[], { tests, builds }: Failures): Failures {
  const red = new Set(runs.flatMap(baseRun => [...baseRun.redLanes()]))
  return {
    tests: [...new Set(runs.flatMap(baseRun => baseRun.inState(tests, 'failing')))],
    builds: builds.filter(({ lane }) => red.has(lane))
  }
}

/** Reads older runs for as long as a failure lasts in them, to find the last good one. */
export async function findLastGoodRuns(collector: Collector, base: Base, wanted: Execution[]): Promise<void> {
  if (wanted.length === 0 || base.older.length === 0) return
  const quiet = { ...collector, gaps: new Gaps() }
  const lanes = lanesIn(wanted)
  base.digests?.narrow(lane => base.matcher.mayMatch(lane, lanes))
  await base.digests?.load(base.older, quiet.gaps)

  const compared = base.compared()
  const neverPassing = compared.reduce((left, baseRun) => notPassingIn(baseRun, left), failuresOf(wanted))
  let failing = failingIn(compared, neverPassing)
  const alreadyListed = base.listed().length - base.recent.length
  for (const run of base.older.slice(0, alreadyListed + OLDER_RUNS_FROM_LOGS)) {
    const executions = executionsOf(failing)
    if (executions.length === 0) return
    const baseRun = await base.open(quiet, run)
    baseRun.reader.useDigest(base.digests?.get(run)?.executions)
    if (!canAffordAll(collector, unreadLogs(baseRun.reader, baseRun.sameJobs(executions)))) return
    await baseRun.readFor(executions, failing.tests)
    failing = notPassingIn(baseRun, failing)
  }
}

/** Reads the newest base run since the target began, of those that have a lane in which the base was failing. */
export async function readNewerRun(
  collector: Collector,
  scope: Scope,
  base: Base,
  wanted: Execution[]
): Promise<RunEvidence | undefined> {
  const failing = failingIn(base.compared(), failuresOf(wanted))
  const executions = executionsOf(failing)
  if (executions.length === 0) return undefined
  const quiet = { ...collector, gaps: new Gaps() }
  const runs = await quiet.gaps.around('newer runs', () =>
    collector.source.newerBaseRuns(scope.baselineWorkflows, NEWER_RUNS)
  )
  for (const run of runs ?? []) {
    const baseRun = new BaseReader(await RunReader.open(quiet, run), scope.artifacts, base.matcher)
    if (baseRun.lanesAmong(lanesIn(executions)).size === 0) continue
    await baseRun.readFor(executions, failing.tests)
    return baseRun.evidence()
  }
  return undefined
}
