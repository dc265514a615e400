import { lanesIn } from '../../judge/compare/base.ts'
import type { Execution } from '../../model/execution.ts'
import { failedTestsOf, type BaseReader } from './reader.ts'
import type { Base } from './base.ts'
import { lacksProofFor } from '../digests/proof.ts'
import { canAffordAll, readAffordable, unreadLogs, type OptionalLog } from '../runs/optional-logs.ts'
import type { Collector } from '../collector.ts'

/**
 * Reads the base for the target's failures. The newest run of each lane decides a verdict, so it is always read.
 * Earlier runs add flakes and passes, and are read as far as the budget goes.
 */

/** Pairs each run with the wanted executions for whose lane it is the newest run. */
function newestRuns(runs: BaseReader[], wanted: Execution[]): Map<BaseReader, Execution[]> {
  const newest = new Map<BaseReader, Execution[]>()
  let left = wanted
  for (const baseRun of runs) {
    const lanes = baseRun.lanesAmong(lanesIn(left))
    newest.set(
      baseRun,
      left.filter(({ lane }) => lanes.has(lane))
    )
    left = left.filter(({ lane }) => !lanes.has(lane))
  }
  return newest
}

/** The unread logs of the same jobs on each run. `flaking` are those of jobs that failed and have passed since. */
function sameJobsOn(runs: BaseReader[], wanted: Execution[]): { flaking: OptionalLog[]; others: OptionalLog[] } {
  const stillRed = runs[0]?.redLanes()
  const logs = runs.flatMap(baseRun => {
    const executions = baseRun.sameJobs(wanted)
    const failed = new Set(executions.filter(({ green }) => !green).map(({ job }) => job))
    const recovered = new Set(executions.filter(({ green, attempt }) => green && attempt > 1).map(({ job }) => job))
    return executions.flatMap(execution => {
      const mayFlake = recovered.has(execution.job) || (failed.has(execution.job) && !stillRed?.has(execution.lane))
      return unreadLogs(baseRun.reader, [execution]).map(log => ({ ...log, mayFlake }))
    })
  })
  return { flaking: logs.filter(({ mayFlake }) => mayFlake), others: logs.filter(({ mayFlake }) => !mayFlake) }
}

/** Reads every compared run if the budget allows that, and otherwise only what decides the verdicts. */
export async function compareWithBase(collector: Collector, base: Base, wanted: Execution[]): Promise<void> {
  if (wanted.length === 0) return
  const runs = base.compared()
  await base.digests?.load(
    runs.map(({ reader }) => reader.run),
    collector.gaps
  )
  const lacksProof = lacksProofFor(wanted)
  for (const { reader } of runs) reader.useDigestAsProof(base.digests?.get(reader.run)?.executions ?? [], lacksProof)

  const lanes = lanesIn(wanted)
  const inLanes = (baseRun: BaseReader): Execution[] =>
    baseRun.evidence().executions.filter(({ lane }) => lanes.has(lane))
  const atMost = runs.flatMap(baseRun => unreadLogs(baseRun.reader, inLanes(baseRun)))
  if (canAffordAll(collector, atMost)) {
    await Promise.all(runs.map(baseRun => baseRun.readFor(wanted)))
  } else {
    await Promise.all([...newestRuns(runs, wanted)].map(([baseRun, decided]) => baseRun.readFor(decided)))
    await readAffordable(collector, sameJobsOn(runs, wanted).flaking)
  }
}

/** Spends what is left of the budget on the rest of the compared runs, newest first. */
export async function finishComparing(collector: Collector, base: Base, wanted: Execution[]): Promise<void> {
  if (wanted.length === 0) return
  const runs = base.compared()
  await readAffordable(collector, sameJobsOn(runs, wanted).others)
  const tests = failedTestsOf(wanted)
  for (const baseRun of runs) {
    const otherShards = unreadLogs(baseRun.reader, baseRun.otherShards(tests))
    if (!canAffordAll(collector, otherShards)) return
    if (otherShards.length > 0) await baseRun.readFor([], tests)
  }
}
