import { isIgnored } from '../judge/accounting/irrelevant-jobs.ts'
import { LaneMatcher } from '../judge/compare/lanes/matcher.ts'
import type { Scope } from '../model/config.ts'
import type { Execution } from '../model/execution.ts'
import type { Artifact } from '../model/run.ts'
import type { Source } from './sources/source.ts'
import type { BaseListing } from './base/base.ts'
import { ofFailedJobs, ofSlowJobs, usualTimesOf, type UsualTimes } from './choose-logs.ts'
import type { Gaps } from './gaps.ts'
import type { Reading, RunReader } from './run-reader.ts'
import { listSettledJobs, type InsideRun, type JobList } from './settle.ts'

/** Further artifacts of green jobs wait until the base has been read, in case the budget runs out. */
const EARLY_ARTIFACTS = 40

export async function listTarget(
  source: Source,
  gaps: Gaps,
  inside: InsideRun | undefined
): Promise<JobList & { artifacts: Artifact[] }> {
  const listArtifacts = async (): Promise<Artifact[]> =>
    (await gaps.around('the list of artifacts', () => source.artifacts(source.target))) ?? []
  const [list, artifacts] = await Promise.all([listSettledJobs(source, inside), listArtifacts()])
  // A job that ended during the wait may have uploaded more.
  return { ...list, artifacts: list.waited ? await listArtifacts() : artifacts }
}

const countedIn = ({ config }: Reading, target: RunReader): Execution[] =>
  target.executions().filter(({ job }) => !isIgnored(job, config.ignoredJobs))

/** Reads the logs and artifacts of the jobs that failed in some attempt, and the first artifacts of the others. */
export async function readFailedJobs(reading: Reading, target: RunReader, artifacts: Artifact[]): Promise<void> {
  const failed = ofFailedJobs(countedIn(reading, target))
  const ofFailed = target.possiblyFrom(failed, artifacts)
  const ofGreen = artifacts.filter(artifact => !ofFailed.includes(artifact))
  await Promise.all([
    target.readLogs(failed),
    target.readArtifacts([...ofFailed, ...ofGreen.slice(0, EARLY_ARTIFACTS)])
  ])
}

export interface SlowJobs {
  ids: Set<number>
  usualTimes: UsualTimes
}

/** Reads the jobs that took much longer than usual, or every job with `logs: all`. */
export async function readSlowJobs(
  reading: Reading,
  scope: Scope,
  target: RunReader,
  { recent }: BaseListing
): Promise<SlowJobs> {
  const counted = countedIn(reading, target)
  const matcher = new LaneMatcher({ run: target.run, executions: counted })
  const usualTimes = usualTimesOf(recent.map(reader => matcher.match(reader.evidence())))
  const slow = ofSlowJobs(counted, usualTimes, reading.config.thresholds.slowPace)
  await Promise.all([target.readLogs(scope.logs === 'all' ? counted : slow), target.traceUploads()])
  return { ids: new Set(slow.map(({ id }) => id)), usualTimes }
}
