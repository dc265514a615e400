import { relevantExecutions } from '../../judge/accounting/irrelevant-jobs.ts'
import { isUnread } from '../../judge/facts/observe.ts'
import type { Scope } from '../../model/config.ts'
import type { Execution, RunEvidence } from '../../model/execution.ts'
import type { Run } from '../../model/run.ts'
import { ofFailedJobs } from '../runs/failed-jobs.ts'
import { DigestStore } from '../digests/store.ts'
import { readAhead } from './read-ahead.ts'
import { RunReader } from '../runs/run-reader.ts'
import type { Collector } from '../collector.ts'

/** Digests are fetched for this many runs together, since some can be told apart only by their content. */
const DIGESTS_AT_ONCE = 5

export interface BranchRun extends RunEvidence {
  digested: boolean
  /** The digest, if the executions are just what it holds. */
  bytes?: Uint8Array
}

/** Reads the logs and reports of the jobs that the scope asks for, except those that are `known` already. */
export async function readRun(collector: Collector, scope: Scope, run: Run, known: Execution[]): Promise<RunEvidence> {
  const reader = await RunReader.open(collector, run)
  if (reader.evidence().unlisted) return { run, executions: known, unlisted: true }
  reader.useDigest(known)
  const counted = reader.worthReading()
  const wanted = (scope.logs === 'all' ? counted : ofFailedJobs(counted)).filter(
    execution => !reader.isDigested(execution)
  )
  await Promise.all([reader.readLogs(wanted), reader.readReportsOf(wanted, scope.artifacts)])
  const executions = reader.executions()
  // A digest also holds reports that fit no job.
  const ids = new Set(executions.map(({ id }) => id))
  const withoutJob = known.filter(({ id }) => !ids.has(id))
  return { run, executions: relevantExecutions([...executions, ...withoutJob], collector.config.ignoredJobs) }
}

/** Reads each run, from its digest if that is enough. The newest come first, in case the budget runs out. */
export function readBranchRuns(collector: Collector, scope: Scope, runs: Run[]): AsyncGenerator<BranchRun> {
  const digestStore = scope.digests ? new DigestStore(collector, runs) : undefined
  const fromDigestOrLogs = async (run: Run): Promise<BranchRun> => {
    const digest = digestStore?.take(run)
    const known = digest?.evidence.executions ?? []
    // A run may have been re-run since its digest was made.
    const current = known.some(({ attempt }) => attempt >= run.attempt)
    if (!digest || !current || (scope.logs === 'all' && known.some(isUnread)))
      return { ...(await readRun(collector, scope, run, known)), digested: digest !== undefined }
    const executions = relevantExecutions(known, collector.config.ignoredJobs)
    return { run, executions, digested: true, bytes: executions.length === known.length ? digest.bytes : undefined }
  }
  let digestsLoaded: Promise<unknown> | undefined
  return readAhead(runs, async (run, index) => {
    if (index % DIGESTS_AT_ONCE === 0)
      digestsLoaded = Promise.all([
        digestsLoaded,
        digestStore?.load(runs.slice(index, index + DIGESTS_AT_ONCE), collector.gaps)
      ])
    await digestsLoaded
    return fromDigestOrLogs(run)
  })
}
