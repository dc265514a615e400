import { byText, entryOf, groupBy, median } from '../model/collections.ts'
import { OUTAGES, type CauseKind, type Execution, type RunEvidence } from '../model/execution.ts'
import type { HostRecord } from '../model/history.ts'
import type { TestSession, TestAttempt } from '../model/tests.ts'
import { pacesOver } from '../verdicts/past.ts'
import { rateOf } from '../evidence/statistics.ts'
import { copyOf, placeOf } from './failure-index.ts'
import { isHolderIn } from '../evidence/log-or-report.ts'

/** A pace is a median, which this many of a job's longest tests tell as well as all of them. */
const PANEL_TESTS = 30
/** A rate limit is no fault of the host. */
const HOST_FAULTS: readonly CauseKind[] = OUTAGES.filter(kind => kind !== 'rate-limit')
const UNTOLD: readonly CauseKind[] = ['cancelled', 'fail-fast', 'unread']

/** A test that is timed in every execution of its lane. */
interface Probe {
  key: string
  session: TestSession
  timings: number
}

const nameOf = ({ host }: Execution): string => (host.anonymous ? (host.traits.pool ?? 'unknown pool') : host.name)

const rounded = (pace: number): number => Math.round(pace * 100) / 100

/** Folds runs into a record of each host. Of each execution it keeps the times of a few tests only. */
export class HostLedger {
  private readonly kept: (RunEvidence & { index: number })[] = []
  private readonly panels = new Map<string, Map<string, Probe>>()

  add(index: number, { run, executions }: RunEvidence): void {
    const slim = executions.map((execution): Execution => {
      const lane = placeOf(run, execution.lane)
      return { ...execution, lane, steps: [], tools: {}, sessions: [], testAttempts: this.sample(execution, lane) }
    })
    this.kept.push({ index, run, executions: slim })
  }

  result(runs: number, slowPace: number): HostRecord[] {
    const all = this.kept.flatMap(({ index, executions }) => executions.map(execution => ({ index, execution })))
    // A test that was timed once would be measured against itself.
    for (const { execution } of all)
      execution.testAttempts = execution.testAttempts.filter(
        ({ key }) => this.panels.get(execution.lane)?.get(key)?.timings !== 1
      )
    const paces = pacesOver(this.kept)
    const records = [
      ...groupBy(all, ({ execution }) => `${execution.host.anonymous} ${nameOf(execution)}`).values()
    ].map((own): HostRecord => {
      const { execution: described } = own.find(({ execution }) => execution.logRead) ?? own[0]
      const told = own.filter(({ execution }) => !execution.causes.some(({ kind }) => UNTOLD.includes(kind)))
      const outages = told.flatMap(
        ({ execution }) => execution.causes.find(({ kind }) => HOST_FAULTS.includes(kind)) ?? []
      )
      const measured = own.flatMap(({ index, execution }) => {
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
        outages: rateOf(outages.length, told.length),
        causes: Object.fromEntries(
          [...groupBy(outages, ({ kind }) => kind)].map(([kind, { length }]) => [kind, length])
        ),
        pace: paceOf(measured) ?? undefined,
        slow: rateOf(measured.filter(({ ratio }) => ratio >= slowPace).length, measured.length),
        paces: Array.from({ length: runs }, (_, index) => paceOf(byRun.get(index)))
      }
    })
    // By the intervals' lower ends, so that one bad execution of one does not outrank ten of twenty.
    const sickness = ({ outages, slow }: HostRecord): number => outages.low + slow.low
    return records.sort((a, b) => sickness(b) - sickness(a) || (b.pace ?? 0) - (a.pace ?? 0) || byText(a.host, b.host))
  }

  /** The same tests in each execution: the longest of each one's own would differ by chance, and be biased. */
  private sample(execution: Execution, lane: string): TestAttempt[] {
    const panel = entryOf(this.panels, lane, () => new Map<string, Probe>())
    const isHolder = isHolderIn(execution)
    const timed = execution.testAttempts.filter(one => one.status === 'passed' && one.durationMs && !isHolder(one))
    let chosen = timed.filter(({ key }) => panel.has(key))
    if (chosen.length < Math.min(timed.length, PANEL_TESTS / 2)) {
      chosen = timed.sort((a, b) => (b.durationMs ?? 0) - (a.durationMs ?? 0)).slice(0, PANEL_TESTS)
      for (const { key: slice, session } of chosen) {
        const key = copyOf(slice)
        entryOf(panel, key, () => ({ key, session, timings: 0 }))
      }
    }
    const once = new Map(chosen.slice(0, PANEL_TESTS * 2).map(one => [panel.get(one.key), one.durationMs]))
    return [...once].flatMap(([probe, durationMs]): TestAttempt[] => {
      if (!probe) return []
      probe.timings++
      const { key, session } = probe
      return [{ key, name: key, status: 'passed', durationMs, failure: undefined, session, counted: true }]
    })
  }
}
