import { isUnread } from '../../judge/facts/observe.ts'
import { readDigest, writeDigest } from '../digests/digest.ts'
import { HistoryBuilder } from '../../trends/history/builder.ts'
import { FailureIndex } from '../../trends/history/failure-index.ts'
import { isProbeJob } from '../../trends/history/probes.ts'
import { entryOf, sumOf } from '../../model/collections.ts'
import type { Scope } from '../../model/config.ts'
import type { Execution } from '../../model/execution.ts'
import type { History } from '../../model/history.ts'
import type { QuarantineEntry } from '../../model/quarantine-list.ts'
import { isProposal, type Run } from '../../model/run.ts'
import { BaseReader } from '../base/reader.ts'
import { readBranchRuns, readRun, type BranchRun } from './branch-runs.ts'
import { readAhead } from './read-ahead.ts'
import { RunReader } from '../runs/run-reader.ts'
import type { Collector } from '../collector.ts'
import { withOrigins } from './origins.ts'
import type { Standing, Topic } from '../../model/tickets.ts'
import { steadyNameOf } from '../../judge/compare/lanes/job-name.ts'

/** A run as it is kept in memory between the two passes. */
type KeptRun = Omit<BranchRun, 'executions' | 'bytes'> & { executions: () => Execution[] }

/** Digests stay unpacked until they hold this many test attempts in all. Further ones are unpacked again when needed. */
const MOST_UNPACKED_ATTEMPTS = 300_000

const attemptsIn = ({ executions }: BranchRun): number => sumOf(executions, ({ testAttempts }) => testAttempts.length)

function packed(branchRun: BranchRun): KeptRun {
  const { run, digested, unlisted, bytes = writeDigest(branchRun) } = branchRun
  return { run, digested, unlisted, executions: () => readDigest(bytes).executions }
}

const unpacked = ({ run, digested, unlisted, executions }: BranchRun): KeptRun => ({
  run,
  digested,
  unlisted,
  executions: () => executions
})

export interface HistoryInput {
  /** Newest first. */
  runs: Run[]
  scope: Scope
  quarantined: QuarantineEntry[]
  /** What the open tickets are about. */
  topics: Topic[]
  date: string
}

/** Asks for each run's jobs once, though both passes may want them. */
function rememberingJobs(collector: Collector): Collector {
  const { source } = collector
  const listings = new Map<number, ReturnType<typeof source.jobs>>()
  const jobs = (run: Run): ReturnType<typeof source.jobs> => entryOf(listings, run.id, () => source.jobs(run))
  return { ...collector, source: Object.assign(Object.create(source) as typeof source, { jobs }) }
}

/** Reads the green jobs that could show a pass of a test that failed in some run, and those that are `wanted`. */
async function withPasses(
  collector: Collector,
  scope: Scope,
  failureIndex: FailureIndex,
  kept: KeptRun,
  isWanted: (execution: Execution) => boolean
): Promise<BranchRun> {
  const { run, digested, unlisted } = kept
  const executions = kept.executions()
  const unread = executions.filter(isUnread)
  let fresh: Execution[] = []
  if (scope.logs === 'all' && unread.length > 0) fresh = (await readRun(collector, scope, run, executions)).executions
  else {
    const tests = failureIndex.questionsFor(run, new Set(unread.map(({ lane }) => lane)))
    const wanted = unread.filter(isWanted)
    if (tests.length + wanted.length > 0) {
      const reader = await RunReader.open(collector, run)
      reader.useDigest(executions)
      await Promise.all([reader.readLogs(wanted), reader.readReportsOf(wanted, scope.artifacts)])
      const baseRun = new BaseReader(reader, scope.artifacts)
      await baseRun.readFor([...new Set(tests.map(({ execution }) => execution))], tests)
      fresh = reader.evidence().executions
    }
  }
  const byId = new Map(fresh.map(execution => [execution.id, execution]))
  const merged = executions.map(execution => (isUnread(execution) && byId.get(execution.id)) || execution)
  return { run, digested, unlisted, executions: merged }
}

/**
 * Takes two passes over the runs. The first spends the budget on failures and learns
 * which tests to watch; the second spends the rest on their passes, and adds each run to the history.
 */
export async function collectHistory(
  given: Collector,
  { runs, scope, quarantined, topics, date }: HistoryInput
): Promise<{ history: History; standingOf: (topic: Topic) => Standing }> {
  const collector = rememberingJobs(given)
  // Only a branch's digests are trusted.
  const digests = scope.digests && !runs.some(isProposal)
  const failureIndex = new FailureIndex()
  const kept: KeptRun[] = []
  let room = MOST_UNPACKED_ATTEMPTS
  for await (const branchRun of readBranchRuns(collector, { ...scope, logs: 'failed', digests }, runs)) {
    failureIndex.add(branchRun)
    // What was read from logs is always packed, so that it counts exactly as its digest would.
    const staysUnpacked = branchRun.bytes !== undefined && attemptsIn(branchRun) <= room
    if (staysUnpacked) room -= attemptsIn(branchRun)
    kept.push(staysUnpacked ? unpacked(branchRun) : packed(branchRun))
  }
  // A ticket's failures may have left the history, and then only its lanes say where to look for passes.
  const outlived = topics.filter(
    ({ of, names }) => of === 'tests' && !names.some(name => failureIndex.families.has(name))
  )
  const lanes = new Set(outlived.flatMap(topic => topic.lanes.map(steadyNameOf)))
  const isWanted = ({ lane, job }: Execution): boolean =>
    lanes.has(steadyNameOf(lane)) || (quarantined.length > 0 && isProbeJob(job))
  const builder = new HistoryBuilder(runs.toReversed(), failureIndex, collector.config, quarantined, topics)
  for await (const branchRun of readAhead(kept, run => withPasses(collector, scope, failureIndex, run, isWanted)))
    builder.add(branchRun, branchRun.digested)
  const { repository, branch } = collector.source.target
  const { found, standingOf } = builder.result()
  const history = await withOrigins(collector, { schemaVersion: 1, date, repository, branch, ...found, gaps: [] })
  return { history, standingOf }
}
