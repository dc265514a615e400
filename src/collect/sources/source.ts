import type { Artifact, Job, PullRun, Run, Target } from '../../model/run.ts'
import type { Changes, CommitRange } from '../../model/commits.ts'
import type { TicketLink } from '../../model/tickets.ts'

export type Bytes = AsyncIterable<Uint8Array>

/** Where the evidence of a run and its base comes from. Whatever cannot be had is rejected with the reason. */
export interface Source {
  readonly target: Target
  /** The bytes of the config file, if there is one. */
  config(): Promise<Uint8Array | undefined>
  /** Finished runs of the base branch that are not newer than the target, newest first. A nightly's may be of its own commit. */
  baseRuns(workflows: string[], most: number): Promise<Run[]>
  /** The same for the runs that are newer than the target. */
  newerBaseRuns(workflows: string[], most: number): Promise<Run[]>
  /** Those of the jobs or runs that can be fetched with requests to spare, for evidence that is good to have. */
  affordable<T extends { id: number }>(wanted: T[]): T[]
  /** The digests that runs of the base branch have left, newest first. */
  digests(workflowIds: number[], most: number): Promise<Artifact[]>
  jobs(run: Run): Promise<Job[]>
  artifacts(run: Run): Promise<Artifact[]>
  annotations(job: Job): Promise<string[]>
  /** `read` may be started again, if a download fails. */
  log<T>(job: Job, read: (bytes: Bytes) => Promise<T>): Promise<T>
  artifact(artifact: Artifact): Promise<Buffer>
  /** The paths in the target's commit of those files that a build machine's paths name for certain. */
  repositoryPaths(buildPaths: string[]): Promise<Record<string, string>>
  /** The text of a file in a run's commit. Undefined if it has no such file. */
  file(run: Run, path: string): Promise<string | undefined>
  /** The workflow's red runs for other pull requests since a time, one for each, newest first. */
  otherRedPulls(since: number, most: number): Promise<PullRun[]>
  /** The open tickets that are kept for the base branch. */
  openTickets(): Promise<TicketLink[]>
  changes(range: CommitRange): Promise<Changes>
  /** Of the commits up to the range's end and from the time `since` on, those that change a file or folder. */
  commitsTouching(range: CommitRange, path: string, since: string): Promise<string[]>
}
