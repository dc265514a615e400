import { LaneMatcher } from '../../judge/compare/lanes/matcher.ts'
import { WANTS } from '../../judge/wants/index.ts'
import { unique } from '../../model/collections.ts'
import type { Scope } from '../../model/config.ts'
import type { Execution, RunEvidence } from '../../model/execution.ts'
import { Base, type BaseListing } from '../base/base.ts'
import { compareWithBase } from '../base/compare-with-base.ts'
import { findMissingLanes, findOtherTiers } from '../base/stand-ins.ts'
import type { Collector } from '../collector.ts'
import type { TargetRun } from '../target/target-run.ts'

/** The run and its base, matched lane by lane. The later stages read more of both. */
export interface Comparison extends Collector {
  target: TargetRun
  base: Base
  /** The recent base runs, before any of their logs was read. */
  baseAsListed: RunEvidence[]
  /** The run's executions when its lanes were pinned. */
  executions: Execution[]
  /** Those of them whose verdicts depend on the base. */
  failing: Execution[]
  /** Those for which the base is read: the failing ones, and the green test jobs that a rule asked for. */
  compared: Execution[]
}

export interface GreenJobs {
  /** The ids of the executions that the rules asked for. */
  ids: Set<number>
  baseAsListed: RunEvidence[]
}

/** Reads the green jobs that the rules ask for, or every job with `logs: all`. */
export async function readGreenJobs(
  { config }: Collector,
  scope: Scope,
  { reader }: TargetRun,
  { recent }: BaseListing
): Promise<GreenJobs> {
  const executions = reader.worthReading()
  const matcher = new LaneMatcher({ run: reader.run, executions })
  const baseAsListed = recent.map(baseRun => matcher.match(baseRun.evidence()))
  const wanted = WANTS.greenJobs({ executions, baseAsListed, config })
  await Promise.all([reader.readLogs(scope.logs === 'all' ? executions : wanted), reader.traceUploads()])
  return { ids: new Set(wanted.map(({ id }) => id)), baseAsListed }
}

/** Pins the run's lanes, and asks the rules which jobs to compare with the base. It reads nothing. */
export function startComparison(
  collector: Collector,
  scope: Scope,
  target: TargetRun,
  listing: BaseListing,
  { ids, baseAsListed }: GreenJobs
): Comparison {
  const executions = target.pinLanes()
  const base = new Base(scope, listing, new LaneMatcher({ run: target.reader.run, executions }))
  const failing = executions.filter(WANTS.base)
  const greenTests = executions.filter(({ id, testAttempts }) => ids.has(id) && testAttempts.length > 0)
  return {
    ...collector,
    target,
    base,
    baseAsListed,
    executions,
    failing,
    compared: unique([...failing, ...greenTests])
  }
}

/** Reads the same jobs on the base. Older runs stand in where the recent ones lack a lane or a test. */
export async function readBase(comparison: Comparison): Promise<void> {
  const { base, failing, compared } = comparison
  await findMissingLanes(comparison, base, failing)
  await compareWithBase(comparison, base, compared)
  if (await findOtherTiers(comparison, base, failing)) await compareWithBase(comparison, base, compared)
}
