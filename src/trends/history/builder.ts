import { isUnread } from '../../judge/facts/observe.ts'
import type { Config } from '../../model/config.ts'
import type { RunEvidence } from '../../model/execution.ts'
import type { History, HistoryRun, Quarantine } from '../../model/history.ts'
import { count, number } from '../../text/phrases.ts'
import type { QuarantineEntry } from '../../model/quarantine-list.ts'
import type { Run } from '../../model/run.ts'
import { CreepRecords } from './creep.ts'
import { flakesIn } from './flake-or-break.ts'
import { rankFailures } from './ranking.ts'
import { HostRecords } from './hosts.ts'
import { TestRecords } from './test-records.ts'
import { judgeQuarantines } from './quarantines.ts'
import type { FailureIndex } from './failure-index.ts'
import { Watchlist } from './watchlist.ts'
import { sumOf } from '../../model/collections.ts'
import { otherCheckoutsOf } from '../../judge/compare/tested-code.ts'
import type { Standing, Topic } from '../../model/tickets.ts'
import { familyOf } from '../../text/names.ts'
import { OtherRecords } from './other-records.ts'
import { standingsIn, troublesOf } from './troubles.ts'
import { RunJudge } from './verdicts.ts'
import { weekOf } from './week.ts'

function summaryOf({ run, executions, unlisted }: RunEvidence, digested: boolean): HistoryRun {
  const executionsRead = executions.filter(execution => !isUnread(execution)).length
  const checkouts = executions.flatMap(execution => otherCheckoutsOf({ run, checkouts: execution.checkouts }))
  return {
    id: run.id,
    workflow: run.workflowName,
    url: run.url,
    sha: run.sha,
    checkouts: checkouts.length > 0 ? Object.fromEntries(checkouts) : undefined,
    createdAt: new Date(run.createdAt).toISOString(),
    attempts: run.attempt,
    green: run.conclusion === 'success',
    readFrom: digested ? 'digest' : unlisted ? 'nothing' : executionsRead > 0 ? 'logs' : 'listing',
    executions: executions.length,
    executionsRead
  }
}

function notesOf(runs: HistoryRun[], quarantines: Quarantine[]): string[] {
  const unread = sumOf(runs, run => run.executions - run.executionsRead)
  const unknown = runs.filter(({ readFrom }) => readFrom === 'nothing').length
  const unseen = quarantines.filter(({ state }) => state === 'unseen').length
  return [
    unknown > 0 && `Nothing is known of ${count(unknown, 'run')}. Raise \`max-requests\`, or look at fewer runs.`,
    unread > 0 &&
      `The tests of ${count(unread, 'job run')} were not read and count as no pass. Failures are read first, so rates may be too high; \`logs\` set to \`all\` reads every job.`,
    unseen > 0 &&
      `${number(unseen)} of the known issues and quarantined tests were not seen to run. A test can earn its release only in a job that runs it, such as a nightly.`
  ].filter(note => note !== false)
}

/** What the runs themselves show. */
export type HistoryOfRuns = Omit<History, 'schemaVersion' | 'date' | 'repository' | 'branch' | 'gaps'>

/** Builds a history from its runs. It takes them one at a time, newest first, and keeps only what it needs. */
export class HistoryBuilder {
  private readonly indexOfRun: Map<number, number>
  private readonly summaries: HistoryRun[]
  /** Red or re-run runs whose jobs could not be listed, so that any test may have failed in them. */
  private readonly unlisted: number[] = []
  private readonly watchlist: Watchlist
  private readonly tests: TestRecords
  private readonly creep: CreepRecords
  private readonly hosts = new HostRecords()
  private readonly others: OtherRecords
  private readonly judge: RunJudge

  /** `runs` are oldest first. The tests of the `topics` get a record even if they never fail. */
  constructor(
    runs: Run[],
    failureIndex: FailureIndex,
    private readonly config: Config,
    quarantined: QuarantineEntry[],
    topics: Topic[]
  ) {
    const watchlist = (this.watchlist = new Watchlist(config.knownIssues, quarantined))
    const families = new Set(topics.flatMap(({ of, names }) => (of === 'tests' ? names : [])))
    const isWatched = (name: string): boolean => watchlist.matching(name).length > 0 || families.has(familyOf(name))
    this.indexOfRun = new Map(runs.map(({ id }, index) => [id, index]))
    this.summaries = runs.map(run => summaryOf({ run, executions: [], unlisted: true }, false))
    this.tests = new TestRecords(
      runs.length,
      failureIndex,
      watchlist.entries.length + families.size > 0 ? isWatched : undefined
    )
    this.creep = new CreepRecords(runs.length, failureIndex)
    this.others = new OtherRecords(runs.length, (run, name) => this.tests.laneOf(run, name))
    this.judge = new RunJudge(config, judged => {
      const index = this.indexOfRun.get(judged.evidence.run.id) ?? 0
      for (const records of [this.tests, this.others]) records.add(index, judged)
    })
  }

  add(evidence: RunEvidence, digested: boolean): void {
    const { run, unlisted } = evidence
    const index = this.indexOfRun.get(run.id)
    if (index === undefined) return
    this.summaries[index] = summaryOf(evidence, digested)
    if (unlisted && (run.conclusion !== 'success' || run.attempt > 1)) this.unlisted.push(index)
    for (const records of [this.creep, this.hosts]) records.add(index, evidence)
    this.judge.add(evidence)
  }

  result(): { found: HistoryOfRuns; standingOf: (topic: Topic) => Standing } {
    this.judge.end()
    const { summaries: runs, others, unlisted } = this
    const { thresholds } = this.config
    const { slowPace } = thresholds
    const lanes = [...this.tests.lanes.values()]
    const tests = lanes.flatMap(lane => [...lane.tests.values()])
    const flaky = new Set(lanes.flatMap(lane => flakesIn(lane, thresholds)))
    const quarantines = judgeQuarantines(this.watchlist, lanes, runs.length, unlisted, flaky)
    const hosts = this.hosts.result(runs.length, thresholds)
    const of = { tests, jobs: lanes.map(lane => others.buildRecord(lane)), host: others.hostRecords(hosts, slowPace) }
    const records = { of, hostRulings: others.hostRulings, runs, unlisted, flaky }
    const troubles = troublesOf(records)
    const found = {
      runs,
      week: weekOf(troubles, records),
      ...rankFailures(tests, runs.length, flaky),
      ...{ hosts, slowPace, creeping: this.creep.result(), quarantines, troubles },
      notes: notesOf(runs, quarantines)
    }
    return { found, standingOf: standingsIn(records) }
  }
}
