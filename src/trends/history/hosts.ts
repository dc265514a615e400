import { byText, entryOf, groupBy, median } from '../../model/collections.ts'
import { OUTAGES, type CauseKind, type Execution, type RunEvidence } from '../../model/execution.ts'
import type { HostRecord } from '../../model/history.ts'
import type { TestSession, TestAttempt } from '../../model/tests.ts'
import { faultsOf } from '../../judge/fleet/faults.ts'
import { isSlowPace, pacesOver } from '../../judge/compare/pace.ts'
import type { Thresholds } from '../../model/config.ts'
import { rateOf } from '../../judge/compare/statistics.ts'
import { copyOf, inWorkflow } from './failure-index.ts'
import { isWrapperIn } from '../../judge/facts/log-or-report.ts'

/** A pace is a median, so this many of a job's longest tests are enough to measure it. */
const SAMPLE_TESTS = 30
/** A rate limit is no fault of the host, and a job that no runner took has no host. */
const HOST_FAULTS: readonly CauseKind[] = OUTAGES.filter(kind => kind !== 'rate-limit' && kind !== 'no-runner')
/** An execution that ended like this says nothing about its host. */
const UNINFORMATIVE: readonly CauseKind[] = ['cancelled', 'fail-fast', 'unread']

/** A test that is timed in every execution of its lane. */
interface TimedTest {
  key: string
  session: TestSession
  timings: number
}

const nameOf = ({ host }: Execution): string => (host.anonymous ? (host.traits.pool ?? 'unknown pool') : host.name)

const rounded = (pace: number): number => Math.round(pace * 100) / 100

/** Builds a record of each host. Of each execution it keeps the times of a few tests only. */
export class HostRecords {
  private readonly kept: (RunEvidence & { index: number })[] = []
  /** The ids of the executions that had a GPU fault or a hang. */
  private readonly faulted = new Set<number>()
  private readonly samples = new Map<string, Map<string, TimedTest>>()

  add(index: number, { run, executions }: RunEvidence): void {
    const slim = executions.map((execution): Execution => {
      if (faultsOf(execution).length > 0) this.faulted.add(execution.id)
      const lane = inWorkflow(run, execution.lane)
      return {
        ...execution,
        lane,
        steps: [],
        loggedSteps: [],
        tools: {},
        sessions: [],
        testAttempts: this.sampleOf(execution, lane)
      }
    })
    this.kept.push({ index, run, executions: slim })
  }

  result(runs: number, thresholds: Thresholds): HostRecord[] {
    const all = this.kept.flatMap(({ index, executions }) => executions.map(execution => ({ index, execution })))
    // A test that was timed once would be measured against itself.
    for (const { execution } of all)
      execution.testAttempts = execution.testAttempts.filter(
        ({ key }) => this.samples.get(execution.lane)?.get(key)?.timings !== 1
      )
    const paces = pacesOver(this.kept)
    const records = [
      ...groupBy(all, ({ execution }) => `${execution.host.anonymous} ${nameOf(execution)}`).values()
    ].map((onHost): HostRecord => {
      const { execution: described } = onHost.find(({ execution }) => execution.logRead) ?? onHost[0]
      const informative = onHost.filter(
        ({ execution }) => !execution.causes.some(({ kind }) => UNINFORMATIVE.includes(kind))
      )
      const outages = informative.flatMap(
        ({ execution }) => execution.causes.find(({ kind }) => HOST_FAULTS.includes(kind)) ?? []
      )
      const measured = onHost.flatMap(({ index, execution }) => {
        const ratio = paces.of(execution)?.ratio
        return ratio === undefined ? [] : [{ index, ratio }]
      })
      const paceOf = (some: typeof measured | undefined): number | null =>
        some?.length ? rounded(median(some.map(({ ratio }) => ratio))) : null
      const byRun = groupBy(measured, ({ index }) => index)
      return {
        host: nameOf(described),
        pooled: described.host.anonymous,
        traits: described.host.traits,
        outages: rateOf(outages.length, informative.length),
        causes: Object.fromEntries(
          [...groupBy(outages, ({ kind }) => kind)].map(([kind, { length }]) => [kind, length])
        ),
        gpuFaults: rateOf(
          informative.filter(({ execution }) => this.faulted.has(execution.id)).length,
          informative.length
        ),
        pace: paceOf(measured) ?? undefined,
        slow: rateOf(measured.filter(({ ratio }) => isSlowPace(ratio, thresholds)).length, measured.length),
        paces: Array.from({ length: runs }, (_, index) => paceOf(byRun.get(index)))
      }
    })
    // Ranking by the intervals' lower ends keeps one bad job of one from outranking ten of twenty.
    const sickness = ({ outages, gpuFaults, slow }: HostRecord): number => outages.low + gpuFaults.low + slow.low
    return records.sort((a, b) => sickness(b) - sickness(a) || (b.pace ?? 0) - (a.pace ?? 0) || byText(a.host, b.host))
  }

  /** Picks the same tests in each execution of a lane. Taking the longest of each would favour those that were slow by chance. */
  private sampleOf(execution: Execution, lane: string): TestAttempt[] {
    const sample = entryOf(this.samples, lane, () => new Map<string, TimedTest>())
    const isWrapper = isWrapperIn(execution)
    const timed = execution.testAttempts.filter(
      attempt => attempt.status === 'passed' && attempt.durationMs && !isWrapper(attempt)
    )
    let chosen = timed.filter(({ key }) => sample.has(key))
    if (chosen.length < Math.min(timed.length, SAMPLE_TESTS / 2)) {
      chosen = timed.sort((a, b) => (b.durationMs ?? 0) - (a.durationMs ?? 0)).slice(0, SAMPLE_TESTS)
      for (const { key: slice, session } of chosen) {
        const key = copyOf(slice)
        entryOf(sample, key, () => ({ key, session, timings: 0 }))
      }
    }
    const once = new Map(
      chosen.slice(0, SAMPLE_TESTS * 2).map(attempt => [sample.get(attempt.key), attempt.durationMs])
    )
    return [...once].flatMap(([timedTest, durationMs]): TestAttempt[] => {
      if (!timedTest) return []
      timedTest.timings++
      const { key, session } = timedTest
      return [{ key, name: key, status: 'passed', durationMs, failure: undefined, session, counted: true }]
    })
  }
}
