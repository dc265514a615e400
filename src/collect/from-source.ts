import { isIgnored } from '../evidence/bystanders.ts'
import { unique } from '../model/collections.ts'
import type { Config, Scope } from '../model/config.ts'
import { type Evidence, type Execution, type RunEvidence } from '../model/execution.ts'
import type { Artifact } from '../model/run.ts'
import { chooseArtifacts } from '../sources/artifact-choice.ts'
import type { Source } from '../sources/source.ts'
import { listBase, readOlderRuns, readRecentRuns } from './base.ts'
import { ofFailedJobs, ofSlowJobs, paceControls, usualTimesOf } from './choose-logs.ts'
import type { Gaps } from './gaps.ts'
import { RunReader } from './run-reader.ts'
import { listSettledJobs, logPauses, type InsideRun } from './settle.ts'
import { sortOutJobs } from './target-jobs.ts'

/** Further artifacts of green jobs wait until the base has been read, in case the budget runs out. */
const EARLY_ARTIFACTS = 40
const BASE_RUNS_FOR_PACE = 3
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
  const [, , base] = await Promise.all([
    target.readLogs(failed),
    target.readArtifacts([...ofFailed, ...ofGreen.slice(0, EARLY_ARTIFACTS)]),
    listBase(reading, scope)
  ])
  const recentRuns = (): RunEvidence[] => base.recent.map(baseRun => baseRun.evidence())

  // 3. Read the jobs that took much longer than usual.
  const usualTimes = usualTimesOf(recentRuns())
  const slow = ofSlowJobs(counted, usualTimes, config.thresholds.slowPace)
  await Promise.all([target.readLogs(scope.logs === 'all' ? counted : slow), target.traceUploads()])

  // 4. Read the same jobs on the base.
  const { executions } = target.evidence(ownJob)
  const slowIds = new Set(slow.map(({ id }) => id))
  const wanted = executions.filter(
    execution => needsBase(execution) || (slowIds.has(execution.id) && execution.testAttempts.length > 0)
  )
  await readRecentRuns(reading, base, wanted)

  // 5. Read a few healthy jobs, to tell a slow host from a slow change.
  const controls = paceControls(executions, recentRuns(), usualTimes, config.thresholds)
  await Promise.all([
    target.readLogs(controls),
    ...base.recent.slice(0, BASE_RUNS_FOR_PACE).map(baseRun => baseRun.readSameJobs(controls))
  ])

  // 6. Date the base's failures, and read the remaining artifacts.
  const olderRuns = await readOlderRuns(reading, scope, base, wanted)
  await target.readArtifacts(chosen)
  await target.traceUploads()

  return {
    run,
    executions: [...target.evidence(ownJob).executions, ...workflowFailure],
    skippedJobs: target.evidence().skippedJobs,
    base: [...recentRuns(), ...olderRuns],
    baselineRuns: base.recent.length,
    gaps: gaps.list(),
    skippedArtifacts: scope.artifacts.length > 0 ? [] : unique(skipped.map(({ name }) => name)),
    pendingJobs,
    redJobs,
    needs: inside?.needs
  }
}
