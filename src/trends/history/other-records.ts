import type { Judged } from '../../judge/problems/problem.ts'
import { entryOf } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import type { HostRecord } from '../../model/history.ts'
import type { Run } from '../../model/run.ts'
import { newLane, type FailureRecord, type Lane, type TestRecord } from './test-records.ts'
import type { JudgedRun } from './verdicts.ts'

/** The records of broken builds and of faulty hosts. They have the form of a test's, so that they are judged alike. */

export const blankRecord = (name: string, lane: Lane, passes: Uint16Array): TestRecord => ({
  ...{ name, lane, passes, family: { name, executions: 0 }, job: lane.name, traits: {}, failures: [] }
})

const failureRecordOf = (run: number, execution: Execution, { problem, ruling }: Judged): FailureRecord => ({
  ...{ run, executionId: execution.id, job: execution.job, url: execution.url, confirmed: false, rerun: false },
  failure: problem.last.failure,
  verdict: ruling.verdict,
  lostMs: execution.green ? 0 : Math.max(0, execution.completedAt - execution.startedAt)
})

export class OtherRecords {
  private readonly builds = new Map<Lane, TestRecord>()
  private readonly hosts = new Map<string, TestRecord>()
  /** The newest sentence and note that the rules gave on each faulty host. */
  readonly hostRulings = new Map<string, Pick<Judged['ruling'], 'reason' | 'fleetNote'>>()

  constructor(
    private readonly runs: number,
    private readonly laneOf: (run: Run, name: string) => Lane
  ) {}

  add(index: number, { evidence: { run, executions }, judged }: JudgedRun): void {
    for (const { green, logRead, host } of executions)
      if (green && logRead && !host.anonymous) this.hostRecord(host.name).passes[index] = 1
    for (const item of judged) {
      const { problem, ruling } = item
      const { execution } = problem.last
      if (problem.cause === 'build' && problem.stillFailing && ruling.verdict !== 'flaky')
        this.buildRecord(this.laneOf(run, problem.lane)).failures.push(failureRecordOf(index, execution, item))
      if ((ruling.verdict !== 'slow-runner' && !ruling.fleetNote) || execution.host.anonymous) continue
      const { failures } = this.hostRecord(execution.host.name)
      if (!failures.some(({ executionId }) => executionId === execution.id))
        failures.push(failureRecordOf(index, execution, item))
      entryOf(this.hostRulings, execution.host.name, () => ({ reason: ruling.reason, fleetNote: ruling.fleetNote }))
    }
  }

  buildRecord(lane: Lane): TestRecord {
    return entryOf(this.builds, lane, () => blankRecord(lane.name, lane, lane.green))
  }

  /** A run in which a host was slow is no pass for it. */
  hostRecords(measured: HostRecord[], slowPace: number): TestRecord[] {
    for (const { host, paces } of measured)
      for (const [run, pace] of paces.entries()) if ((pace ?? 0) >= slowPace) this.hostRecord(host).passes[run] = 0
    return [...this.hosts.values()]
  }

  private hostRecord(name: string): TestRecord {
    return entryOf(this.hosts, name, () => blankRecord(name, newLane('', this.runs), new Uint16Array(this.runs)))
  }
}
