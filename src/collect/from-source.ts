import { logsWantedForFleet } from '../judge/fleet/wanted-logs.ts'
import { LaneMatcher } from '../judge/compare/lanes/matcher.ts'
import { withNumberedShards } from '../judge/compare/lanes/shards.ts'
import { unique } from '../model/collections.ts'
import type { Config, Scope } from '../model/config.ts'
import type { Evidence, Execution } from '../model/execution.ts'
import { chooseArtifacts } from './artifact-choice.ts'
import type { Source } from './sources/source.ts'
import { greenTwins, paceReferences, skippedWork } from './base/context.ts'
import { baseNoteOf } from './base/note.ts'
import { Base, listBaseRuns, openRecentRuns } from './base/base.ts'
import { needsBase, paceControls } from './choose-logs.ts'
import { compareWithBase, finishComparing } from './base/compare-with-base.ts'
import { findLastGoodRuns, readNewerRun } from './base/date-failures.ts'
import type { Gaps } from './gaps.ts'
import { findMovedLines } from './base/moved-lines.ts'
import { findSilentSkips } from './silent-skips.ts'
import { readAffordable, unreadLogs } from './optional-logs.ts'
import { findJobsWithoutTests } from './quick-jobs.ts'
import { listTarget, readFailedJobs, readSlowJobs } from './read-target.ts'
import { RunReader } from './run-reader.ts'
import { logPauses, type InsideRun } from './settle.ts'
import { findMissingLanes, findOtherTiers } from './stand-ins.ts'
import { sortOutJobs } from './target-jobs.ts'
import { readWorkflowPlan } from './workflow/workflow-plan.ts'

/** What a host's other jobs show may raise a further question about it, up to this many times. */
const FLEET_ROUNDS = 3

/** Collects the evidence for one run, the most useful first, since the budget may run out at any step. */
export async function collectRun(
  source: Source,
  scope: Scope,
  pendingConfig: Promise<Config>,
  gaps: Gaps,
  inside?: InsideRun
): Promise<Evidence> {
  // 1. List the run's jobs and artifacts, and the base's runs.
  const { target: run } = source
  const [config, listed, baseRuns] = await Promise.all([
    pendingConfig,
    listTarget(source, gaps, inside),
    listBaseRuns(source, scope, gaps)
  ])
  const reading = { source, config, gaps }
  const { jobs, workflowFailure, pendingJobs, redJobs } = sortOutJobs(run, listed, gaps)
  const declaredJobs = inside?.needs && redJobs.length > 0 ? inside.declaredJobs?.() : undefined
  const isActive = inside !== undefined && run.status !== 'completed'
  const target = new RunReader(reading, run, jobs, isActive ? logPauses(listed.jobs, inside.settleMs) : undefined)
  const artifacts = chooseArtifacts(listed.artifacts, scope.artifacts)

  // 2. Read the jobs that failed, and then those that were slow.
  const [, listing] = await Promise.all([
    readFailedJobs(reading, target, artifacts.chosen),
    openRecentRuns(reading, scope, baseRuns ?? [], redJobs.length > 0)
  ])
  const slow = await readSlowJobs(reading, scope, target, listing)

  // 3. Fix the run's lanes, and read the same jobs on the base.
  const ownJob = inside && (listed.ownJob ?? { name: inside.job, attempt: run.attempt })
  const { executions: readSoFar, skippedJobs = [] } = target.evidence(ownJob)
  const executions = withNumberedShards(readSoFar)
  const lanes = new Map(executions.map(({ id, lane }) => [id, lane]))
  const currentExecutions = (): Execution[] =>
    target.evidence(ownJob).executions.map(execution => {
      const lane = lanes.get(execution.id) ?? execution.lane
      return lane === execution.lane ? execution : { ...execution, lane }
    })
  const base = new Base(scope, listing, new LaneMatcher({ run, executions }))
  const failing = executions.filter(needsBase)
  const slowTests = executions.filter(({ id, testAttempts }) => slow.ids.has(id) && testAttempts.length > 0)
  const wanted = unique([...failing, ...slowTests])
  await findMissingLanes(reading, base, failing)
  await compareWithBase(reading, base, wanted)
  if (await findOtherTiers(reading, base, failing)) await compareWithBase(reading, base, wanted)

  // 4. Read the jobs that may have run no test, healthy jobs to compare with, and the run's remaining artifacts.
  await compareWithBase(reading, base, await findJobsWithoutTests(reading, target, currentExecutions, base))
  const controls = paceControls(executions, base.evidence().base, slow.usualTimes, config.thresholds)
  await Promise.all([
    target.readArtifacts(artifacts.chosen),
    readAffordable(reading, [
      ...unreadLogs(target, controls),
      ...paceReferences(base.recent, controls),
      ...greenTwins(base.compared(), executions)
    ])
  ])
  await target.traceUploads()

  // 5. Read the other jobs of hosts that may be faulty or slow.
  const readers = [target, ...base.compared().map(({ reader }) => reader)]
  for (let round = 0; round < FLEET_ROUNDS; round++) {
    const telling = logsWantedForFleet(currentExecutions(), base.evidence().base, config)
    const logs = telling.flatMap(execution => readers.flatMap(reader => unreadLogs(reader, [execution])))
    if ((await readAffordable(reading, logs)) === 0) break
  }

  // 6. Finish the base, follow moved lines, date the failures that it has too, and learn what the skipped jobs would have done.
  await finishComparing(reading, base, wanted)
  const movedLines = await findMovedLines(source, currentExecutions(), base.evidence().base)
  const [mended, plannedJobs] = await Promise.all([
    readNewerRun(reading, scope, base, failing),
    readWorkflowPlan(source, failing, skippedJobs),
    findLastGoodRuns(reading, base, wanted)
  ])
  await readAffordable(reading, skippedWork(base.listed(), skippedJobs, failing))

  return {
    run,
    executions: [...currentExecutions(), ...workflowFailure],
    skippedJobs,
    pendingJobs,
    redJobs,
    needs: inside?.needs,
    declaredJobs: await declaredJobs,
    callerPrefix: ownJob?.name.match(/^.* \/ /)?.[0],
    ...base.evidence(wanted.length > 0),
    baseNote: baseNoteOf(run, scope, baseRuns && base, failing),
    mended,
    plannedJobs,
    movedLines,
    silentSkips: await findSilentSkips(source, currentExecutions()),
    gaps: gaps.list(),
    skippedArtifacts: scope.artifacts.length > 0 ? [] : unique(artifacts.skipped.map(({ name }) => name))
  }
}
