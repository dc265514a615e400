import type { LaneMatcher } from '../../judge/compare/lanes/matcher.ts'
import type { Scope } from '../../model/config.ts'
import type { Execution, RunEvidence } from '../../model/execution.ts'
import type { Run } from '../../model/run.ts'
import type { Source } from '../sources/source.ts'
import { BaseReader } from './reader.ts'
import { DigestStore } from '../digests/store.ts'
import type { Gaps } from '../gaps.ts'
import { RunReader } from '../runs/run-reader.ts'
import type { Collector } from '../collector.ts'
import { otherCheckoutsOf } from '../../judge/compare/tested-code.ts'

/** How many older runs are listed. They are used to find a missing lane, to date a failure and for a test's past. */
const OLDER_RUNS = 60

export interface BaseListing {
  /** The runs of the base branch, newest first. */
  runs: Run[]
  /** The newest of them, with their jobs listed. */
  recent: RunReader[]
  digests: DigestStore | undefined
}

/** Undefined if the runs could not be listed. */
export async function listBaseRuns(source: Source, scope: Scope, gaps: Gaps): Promise<Run[] | undefined> {
  if (scope.baselineRuns === 0) return []
  return gaps.around("the list of the base's runs", () =>
    source.baseRuns(scope.baselineWorkflows, scope.baselineRuns + OLDER_RUNS)
  )
}

/** Runs of the target's own commit are of use only if its failed jobs test code from another repository. */
export async function usableBaseRuns(runs: Run[], target: Run, readJobs: () => Promise<Execution[]>): Promise<Run[]> {
  const ofOtherCommits = runs.filter(({ sha }) => sha !== target.sha)
  if (ofOtherCommits.length === runs.length) return runs
  const testsOtherCode = (await readJobs()).some(
    ({ checkouts }) => otherCheckoutsOf({ run: target, checkouts }).length > 0
  )
  return testsOtherCode ? runs : ofOtherCommits
}

/** Lists the jobs of the recent runs. With `listDigests`, it lists the digests meanwhile, which saves a wait later. */
export async function openRecentRuns(
  collector: Collector,
  scope: Scope,
  runs: Run[],
  listDigests: boolean
): Promise<BaseListing> {
  const digests = scope.digests && runs.length > 0 ? new DigestStore(collector, runs) : undefined
  const [recent] = await Promise.all([
    Promise.all(runs.slice(0, scope.baselineRuns).map(run => RunReader.open(collector, run))),
    listDigests && digests?.list(collector.gaps)
  ])
  return { runs, recent, digests }
}

/** The runs of the base branch, of which the recent ones are open from the start and older ones are opened on request. */
export class Base {
  readonly recent: BaseReader[]
  /** Newest first. */
  readonly older: Run[]
  readonly digests: DigestStore | undefined
  private readonly opened = new Map<number, BaseReader>()
  /** The older runs that stand in for the recent ones in some lanes, and those lanes. */
  private standIns = new Map<BaseReader, Set<string>>()

  constructor(
    private readonly scope: Scope,
    { runs, recent, digests }: BaseListing,
    readonly matcher: LaneMatcher
  ) {
    this.recent = recent.map(reader => new BaseReader(reader, scope.artifacts, matcher))
    this.older = runs.slice(recent.length)
    this.digests = digests
  }

  /** Lists the jobs of a run, once. */
  async open(collector: Collector, run: Run): Promise<BaseReader> {
    const baseRun =
      this.opened.get(run.id) ??
      new BaseReader(await RunReader.open(collector, run), this.scope.artifacts, this.matcher)
    this.opened.set(run.id, baseRun)
    return baseRun
  }

  /** Makes an older run part of the base for lanes that the recent runs say nothing about. */
  addStandIn(baseRun: BaseReader, lanes: Set<string>): void {
    this.standIns.set(baseRun, new Set([...(this.standIns.get(baseRun) ?? []), ...lanes]))
    this.standIns = new Map([...this.standIns].sort(([a], [b]) => b.reader.run.createdAt - a.reader.run.createdAt))
  }

  /** The runs that verdicts compare with, newest first. */
  compared(): BaseReader[] {
    return [...this.recent, ...this.standIns.keys()]
  }

  /** All runs whose jobs are listed, newest first. */
  listed(): BaseReader[] {
    return [...this.recent, ...this.older.flatMap(({ id }) => this.opened.get(id) ?? [])]
  }

  /**
   * The compared runs, and then the older ones if `withOlder`. A stand-in appears among the first with the lanes that
   * it stands in for, and among the second with its other lanes, so each lane's runs stay in order.
   */
  evidence(withOlder = false): { base: RunEvidence[]; baselineRuns: number } {
    const only = (run: RunEvidence, keep: (execution: Execution) => boolean): RunEvidence => ({
      ...run,
      executions: run.executions.filter(keep)
    })
    const compared = [
      ...this.recent.map(baseRun => baseRun.evidence()),
      ...[...this.standIns].map(([baseRun, lanes]) => only(baseRun.evidence(), ({ lane }) => lanes.has(lane)))
    ]
    const older = (withOlder ? this.older : []).map(run => {
      const [baseRun, digest] = [this.opened.get(run.id), this.digests?.get(run)]
      // A run of which nothing is known may have passed, so it must end a streak of failures.
      if (!baseRun) return digest ? this.matcher.match(digest) : { run, executions: [], unlisted: true }
      baseRun.reader.useDigest(digest?.executions)
      return only(baseRun.evidence(), ({ lane }) => !this.standIns.get(baseRun)?.has(lane))
    })
    return { base: [...compared, ...older], baselineRuns: compared.length }
  }
}
