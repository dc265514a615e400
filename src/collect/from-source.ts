import { isIgnored } from '../evidence/bystanders.ts'
import { LaneMatcher } from '../evidence/lanes/matcher.ts'
import { withNumberedShards } from '../evidence/lanes/shards.ts'
import { unique } from '../model/collections.ts'
import type { Config, Scope } from '../model/config.ts'
import type { Evidence, Execution } from '../model/execution.ts'
import type { Artifact } from '../model/run.ts'
import { chooseArtifacts } from '../sources/artifact-choice.ts'
import type { Source } from '../sources/source.ts'
import { greenTwins, paceReferences, skippedWork } from './base-context.ts'
import { baseNoteOf } from './base-note.ts'
import { Base, listBase } from './base.ts'
import { ofFailedJobs, ofSlowJobs, paceControls, usualTimesOf } from './choose-logs.ts'
import { compareWithBase, findMissingLanes, readAffordable } from './compare-with-base.ts'
import { findLastGoodRuns, readNewerRun } from './date-failures.ts'
import type { Gaps } from './gaps.ts'
import { RunReader } from './run-reader.ts'
import { listSettledJobs, logPauses, type InsideRun } from './settle.ts'
import { sortOutJobs } from './target-jobs.ts'

/** Further artifacts of green jobs wait until the base has been read, in case the budget runs out. */
const EARLY_ARTIFACTS = 40
/** Causes that the base can say nothing about. */
const PLAIN_CAUSES = [
  'rate-limit',
  'network',
  'container',
  'setup-timeout',
  'infrastructure',
  'step',
  'cancelled',
  'fail-fast',
  'unread'
]

const needsBase = ({ testAttempts, causes }: Execution): boolean =>
  testAttempts.some(attempt => attempt.failure) || causes.some(({ kind }) => !PLAIN_CAUSES.includes(kind))

/** Collects the evidence for one run, the most useful first, since the budget may run out at any step. */
export async function collectRun(
  source: Source,
  scope: Scope,
  pendingConfig: Promise<Config>,
  gaps: Gaps,
  inside?: InsideRun
): Promise<Evidence> {
  // 1. List the run's jobs and artifacts.
  const { target: run } = source
  const listArtifacts = (): Promise<Artifact[] | undefined> =>
    gaps.around('the list of artifacts', () => source.artifacts(run))
  const [config, listed, earlyArtifacts] = await Promise.all([
    pendingConfig,
    listSettledJobs(source, inside),
    listArtifacts()
  ])
  const reading = { source, config, gaps }
  const { jobs, workflowFailure, pendingJobs, redJobs } = sortOutJobs(run, listed, gaps)
  const ownJob = listed.ownJob?.name ?? inside?.job
  const isActive = inside !== undefined && run.status !== 'completed'
  const target = new RunReader(reading, run, jobs, isActive ? logPauses(listed.jobs, inside.settleMs) : undefined)
  // A job that ended during the wait may have uploaded more.
  const artifacts = (listed.waited ? await listArtifacts() : earlyArtifacts) ?? []
  const { chosen, skipped } = chooseArtifacts(artifacts, scope.artifacts)

  // 2. Read the jobs that failed, and meanwhile list the base.
  const counted = target.executions().filter(({ job }) => !isIgnored(job, config.ignoredJobs))
  const failed = ofFailedJobs(counted)
  const ofFailed = target.possiblyFrom(failed, chosen)
  const ofGreen = chosen.filter(artifact => !ofFailed.includes(artifact))
  const [, , listing] = await Promise.all([
    target.readLogs(failed),
    target.readArtifacts([...ofFailed, ...ofGreen.slice(0, EARLY_ARTIFACTS)]),
    listBase(reading, scope)
  ])

  // 3. Read the jobs that took much longer than usual.
  const byNames = new LaneMatcher(target.evidence(ownJob))
  const usualTimes = usualTimesOf(listing.recent.map(reader => byNames.match(reader.evidence())))
  const slow = ofSlowJobs(counted, usualTimes, config.thresholds.slowPace)
  await Promise.all([target.readLogs(scope.logs === 'all' ? counted : slow), target.traceUploads()])

  // 4. Read the same jobs on the base.
  const executions = withNumberedShards(target.evidence(ownJob).executions)
  const base = new Base(reading, scope, listing, new LaneMatcher({ run, executions }))
  const failing = executions.filter(needsBase)
  const slowIds = new Set(slow.map(({ id }) => id))
  const wanted = unique([
    ...failing,
    ...executions.filter(({ id, testAttempts }) => slowIds.has(id) && testAttempts.length > 0)
  ])
  await findMissingLanes(reading, base, failing)
  await compareWithBase(reading, base, wanted)

  // 5. Read a few healthy jobs, to tell a slow host from a slow change, and the run's remaining artifacts.
  const controls = paceControls(executions, base.evidence().base, usualTimes, config.thresholds)
  await Promise.all([
    target.readLogs(controls),
    readAffordable(reading, [...paceReferences(base.recent, controls), ...greenTwins(base.compared(), executions)]),
    target.readArtifacts(chosen)
  ])
  await target.traceUploads()

  // 6. Date the failures that the base has too, and learn what the jobs skipped behind them would have done.
  const [mended] = await Promise.all([
    readNewerRun(reading, scope, base, failing),
    findLastGoodRuns(reading, base, wanted)
  ])
  const { executions: allRead, skippedJobs = [] } = target.evidence(ownJob)
  const firstFailureAt = Math.min(...failing.map(({ startedAt }) => startedAt))
  await readAffordable(
    reading,
    skippedWork(
      base.listed(),
      skippedJobs.filter(job => job.skippedAt >= firstFailureAt)
    )
  )

  const lanes = new Map(executions.map(({ id, lane }) => [id, lane]))
  const compared = listing.runs && base.evidence().base
  return {
    run,
    executions: [
      ...allRead.map(execution => ({ ...execution, lane: lanes.get(execution.id) ?? execution.lane })),
      ...workflowFailure
    ],
    skippedJobs,
    ...base.evidence(wanted.length > 0),
    baseNote: baseNoteOf({
      target: run,
      scope,
      compared,
      searchedRuns: base.listed().length,
      failed: failing.filter(({ green }) => !green)
    }),
    mended,
    gaps: gaps.list(),
    skippedArtifacts: scope.artifacts.length > 0 ? [] : unique(skipped.map(({ name }) => name)),
    pendingJobs,
    redJobs,
    needs: inside?.needs
  }
}
