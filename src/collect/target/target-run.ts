import { relevantExecutions, type OwnJob } from '../../judge/accounting/irrelevant-jobs.ts'
import { withNumberedShards } from '../../judge/compare/lanes/shards.ts'
import type { Scope } from '../../model/config.ts'
import type { Execution } from '../../model/execution.ts'
import type { Collector } from '../collector.ts'
import { chooseArtifacts } from '../runs/artifact-choice.ts'
import { ofFailedJobs } from '../runs/failed-jobs.ts'
import { RunReader } from '../runs/run-reader.ts'
import { logPauses, type InsideRun, type TargetListing } from './job-list.ts'
import { jobStatesOf, type JobStates } from './job-states.ts'

/** Further artifacts of green jobs wait until the base has been read, in case the budget runs out. */
const EARLY_ARTIFACTS = 40

/** The run that is being triaged. */
export class TargetRun {
  readonly reader: RunReader
  readonly states: JobStates
  readonly artifacts: ReturnType<typeof chooseArtifacts>
  readonly ownJob: OwnJob | undefined
  private lanes = new Map<number, string>()

  constructor(
    private readonly collector: Collector,
    scope: Scope,
    listed: TargetListing,
    inside: InsideRun | undefined
  ) {
    const run = collector.source.target
    const pauses = inside && run.status !== 'completed' ? logPauses(listed.jobs, inside.settleMs) : undefined
    this.states = jobStatesOf(run, listed, collector.gaps)
    this.reader = new RunReader(collector, run, this.states.jobs, pauses)
    this.artifacts = chooseArtifacts(listed.artifacts, scope.artifacts)
    this.ownJob = inside && (listed.ownJob ?? { name: inside.job, attempt: run.attempt })
  }

  /** Reads the logs and artifacts of the jobs that failed in some attempt, and the first artifacts of the others. */
  async readFailedJobs(): Promise<void> {
    const { reader, artifacts } = this
    const failed = ofFailedJobs(reader.worthReading())
    const ofFailed = reader.possiblyFrom(failed, artifacts.chosen)
    const ofGreen = artifacts.chosen.filter(artifact => !ofFailed.includes(artifact))
    await Promise.all([
      reader.readLogs(failed),
      reader.readArtifacts([...ofFailed, ...ofGreen.slice(0, EARLY_ARTIFACTS)])
    ])
  }

  /** Decides which jobs are shards of one lane. The base is matched to these lanes, so later reading must not move a job. */
  pinLanes(): Execution[] {
    const executions = withNumberedShards(this.relevant())
    this.lanes = new Map(executions.map(({ id, lane }) => [id, lane]))
    return executions
  }

  /** The executions of all finished jobs, as read so far. */
  executions(): Execution[] {
    return this.reader.executions().map(execution => {
      const lane = this.lanes.get(execution.id) ?? execution.lane
      return lane === execution.lane ? execution : { ...execution, lane }
    })
  }

  /** The executions that will be judged. Nothing more needs to be read for the others. */
  relevant(): Execution[] {
    return relevantExecutions(this.executions(), this.collector.config.ignoredJobs, this.ownJob)
  }
}
