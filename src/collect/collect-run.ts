import type { CollectedRun } from '../judge/accounting/irrelevant-jobs.ts'
import { unique } from '../model/collections.ts'
import type { Config, Scope } from '../model/config.ts'
import { listBaseRuns, openRecentRuns, usableBaseRuns } from './base/base.ts'
import { finishComparing } from './base/compare-with-base.ts'
import { findLastGoodRuns, readNewerRun } from './base/date-failures.ts'
import { baseNoteOf } from './base/note.ts'
import type { Gaps } from './gaps.ts'
import { findMovedLines } from './source-code/moved-lines.ts'
import { findSilentSkips } from './source-code/silent-skips.ts'
import type { Source } from './sources/source.ts'
import { readBase, readGreenJobs, startComparison } from './stages/comparison.ts'
import { readExcusedJobs } from './stages/excused-jobs.ts'
import { readJobsWithoutTests } from './stages/jobs-without-tests.ts'
import { readFollowUpLogs, readLastLogs, readLogsAndArtifacts } from './stages/wanted-logs.ts'
import { listTarget, type InsideRun } from './target/job-list.ts'
import { TargetRun } from './target/target-run.ts'
import { readWorkflowPlan } from './workflow/workflow-plan.ts'

/**
 * Collects the evidence for one run, the most useful first, since the budget may run out at any stage. The rules say
 * which jobs they want (see `Wants`), and the stages decide when those are read.
 */
export async function collectRun(
  source: Source,
  scope: Scope,
  pendingConfig: Promise<Config>,
  gaps: Gaps,
  inside?: InsideRun
): Promise<CollectedRun> {
  // 1. List the run's jobs and artifacts, and the base's runs.
  const [config, listed, baseRuns] = await Promise.all([
    pendingConfig,
    listTarget(source, gaps, inside),
    listBaseRuns(source, scope, gaps)
  ])
  const collector = { source, config, gaps }
  const target = new TargetRun(collector, scope, listed, inside)
  const { redJobs, pendingJobs, workflowFailure } = target.states
  const declaredJobs = inside?.needs && redJobs.length > 0 ? inside.declaredJobs?.() : undefined

  // 2. Read the jobs that failed while the base's jobs are listed, and then the green jobs that the rules want.
  const failedJobsRead = target.readFailedJobs()
  const [, listing] = await Promise.all([
    failedJobsRead,
    usableBaseRuns(baseRuns ?? [], source.target, async () =>
      failedJobsRead.then(() => target.reader.executions())
    ).then(runs => openRecentRuns(collector, scope, runs, redJobs.length > 0))
  ])
  const greenJobs = await readGreenJobs(collector, scope, target, listing)

  // 3. Read the same jobs on the base.
  const comparison = startComparison(collector, scope, target, listing, greenJobs)
  const { base, failing, compared } = comparison
  await readBase(comparison)

  // 4. Read what may change a verdict, as far as the budget goes.
  await readJobsWithoutTests(comparison)
  await readExcusedJobs(comparison)
  await readLogsAndArtifacts(comparison)
  await readFollowUpLogs(comparison)
  await finishComparing(collector, base, compared)

  // 5. Follow moved lines, date the base's failures, and learn what skipped jobs and tests would have done.
  const skippedJobs = target.reader.skippedJobs()
  const movedLines = await findMovedLines(source, target.relevant(), base.evidence().base)
  const [mended, plannedJobs] = await Promise.all([
    readNewerRun(collector, scope, base, failing),
    readWorkflowPlan(source, failing, skippedJobs),
    findLastGoodRuns(collector, base, compared)
  ])
  await readLastLogs(comparison)
  const silentSkips = await findSilentSkips(source, target.relevant())

  return {
    run: source.target,
    executions: target.executions(),
    ownJob: target.ownJob,
    ...{ workflowFailure, skippedJobs, pendingJobs, redJobs, mended, plannedJobs, movedLines, silentSkips },
    needs: inside?.needs,
    declaredJobs: await declaredJobs,
    callerPrefix: target.ownJob?.name.match(/^.* \/ /)?.[0],
    ...base.evidence(compared.length > 0),
    baseNote: baseNoteOf(source.target, scope, baseRuns && base, failing),
    gaps: gaps.list(),
    skippedArtifacts: scope.artifacts.length > 0 ? [] : unique(target.artifacts.skipped.map(({ name }) => name))
  }
}
