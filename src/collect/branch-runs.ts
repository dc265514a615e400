import { isIgnored, withoutBystanders } from '../evidence/bystanders.ts'
import { distinctJobs, isRunning } from '../evidence/jobs.ts'
import { isUnread } from '../evidence/observe.ts'
import type { Scope } from '../model/config.ts'
import type { Execution, RunEvidence } from '../model/execution.ts'
import type { Job, Run } from '../model/run.ts'
import { chooseArtifacts } from '../sources/artifact-choice.ts'
import { Plan, possibleUploaders } from '../sources/plan.ts'
import { DigestStore } from './digest-store.ts'
import { RunReader, type Reading } from './run-reader.ts'

/** So many runs are fetched, and so held in memory, at once. */
const AT_ONCE = 5

export interface BranchRun extends RunEvidence {
  digested: boolean
  /** The digest, if the executions are just what it holds. */
  bytes?: Uint8Array
}

export function* inGroups<T>(items: T[]): Generator<T[]> {
  for (let from = 0; from < items.length; from += AT_ONCE) yield items.slice(from, from + AT_ONCE)
}

/** Reads the logs and reports of the scope's jobs, except those that are `known` already. */
export async function readRun(reading: Reading, scope: Scope, run: Run, known: Execution[]): Promise<RunEvidence> {
  const { source, gaps, config } = reading
  const listed = await gaps.around(`the jobs of run ${run.id}`, () => source.jobs(run))
  if (!listed) return { run, executions: known, unlisted: true }
  const jobs = distinctJobs(listed).filter(job => !isRunning(job))
  const reader = new RunReader(reading, run, jobs)
  reader.useDigest(known)
  const counting = jobs.filter(({ name }) => !isIgnored(name, config.ignoredJobs))
  const wanted = (scope.logs === 'all' ? counting : new Plan(counting).failed()).filter(job => !reader.isDigested(job))
  const readReports = async (): Promise<void> => {
    const artifacts = await gaps.around(`the artifacts of run ${run.id}`, () => source.artifacts(run))
    const isWanted = (job: Job): boolean => wanted.includes(job)
    const { chosen } = chooseArtifacts(artifacts ?? [], scope.artifacts)
    await reader.readArtifacts(chosen.filter(({ createdAt }) => possibleUploaders(jobs, createdAt).some(isWanted)))
  }
  if (wanted.length > 0) await Promise.all([reader.readLogs(wanted), readReports()])
  const executions = reader.executions()
  // A digest also holds reports that no job could be tied to.
  const ids = new Set(executions.map(({ id }) => id))
  const loose = known.filter(({ id }) => !ids.has(id))
  return { run, executions: withoutBystanders([...executions, ...loose], config.ignoredJobs) }
}

/** The runs one by one, newest first so that the budget goes to them: from digests where those suffice. */
export async function* readBranchRuns(reading: Reading, scope: Scope, runs: Run[]): AsyncGenerator<BranchRun> {
  const digestStore = scope.digests ? new DigestStore(reading.source, runs) : undefined
  const readOne = async (run: Run): Promise<BranchRun> => {
    const digest = digestStore?.take(run)
    const known = digest?.evidence.executions ?? []
    // A run may have been re-run since its digest was made.
    const current = known.some(({ attempt }) => attempt >= run.attempt)
    if (!digest || !current || (scope.logs === 'all' && known.some(isUnread)))
      return { ...(await readRun(reading, scope, run, known)), digested: digest !== undefined }
    const executions = withoutBystanders(known, reading.config.ignoredJobs)
    return { run, executions, digested: true, bytes: executions.length === known.length ? digest.bytes : undefined }
  }
  for (const session of inGroups(runs)) {
    await digestStore?.load(session, reading.gaps)
    yield* await Promise.all(session.map(readOne))
  }
}
