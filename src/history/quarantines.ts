import { byText, entryOf, unique } from '../model/collections.ts'
import type { Quarantine } from '../model/history.ts'
import { fits } from '../model/names.ts'
import type { Failure } from '../model/tests.ts'
import { trendOf } from './flakes.ts'
import type { Lane, Series, FailureRecord } from './ledger.ts'
import { rateOf } from '../evidence/statistics.ts'
import type { Entry, Watchlist } from './watchlist.ts'

const FEWEST_CLEAN_RUNS = 20
/** A release takes so many clean runs that the old failure rate would leave only this chance of them. */
const CHANCE = 0.05
const STATES: Quarantine['state'][] = ['release', 'passing', 'failing', 'unseen']

const isGpu = (wanted: string, { job, traits }: Series): boolean =>
  job.toLowerCase().includes(wanted.toLowerCase()) ||
  new RegExp(`^${wanted.replace(/(?<=gfx.*)x/gi, '.*')}$`, 'i').test(traits.architecture ?? '')

/** A pass where the entry does not apply says nothing of the place where it does. */
const applies = ({ lane, gpu, os }: Entry, series: Series): boolean =>
  (lane === undefined || fits(lane, series.lane.name) || fits(lane, series.job)) &&
  (gpu === undefined || isGpu(gpu, series)) &&
  (os === undefined || os === series.traits.os)

const says = ({ message = '' }: Entry, failure: Failure): boolean =>
  failure.message.toLowerCase().includes(message.toLowerCase())

/** An entry that names no test is about whole jobs: in the lanes that showed its message, or else in all. */
function asSeries(entry: Entry, lanes: Lane[]): Series[] {
  const all = lanes.map((lane): Series => {
    const failures = [...lane.causes, ...[...lane.tests.values()].flatMap(({ strikes }) => strikes)]
    const runs = new Map(failures.filter(({ failure }) => says(entry, failure)).map(one => [one.run, one.failure]))
    const blank = { executionId: 0, job: lane.name, url: '', confirmed: false, lostMs: 0, rerun: false }
    const strikes = [...runs].map(([run, failure]): FailureRecord => ({ ...blank, run, failure }))
    return {
      name: '',
      lane,
      family: { name: '', executions: 0 },
      job: lane.name,
      traits: {},
      passes: lane.green,
      strikes
    }
  })
  const own = all.filter(series => applies(entry, series))
  return own.some(({ strikes }) => strikes.length > 0) ? own.filter(({ strikes }) => strikes.length > 0) : own
}

const highest = (values: Iterable<number>): number => [...values].reduce((most, value) => Math.max(most, value), -1)

const passesAfter = (passes: Uint16Array, run: number): number => passes.subarray(run + 1).filter(Boolean).length

function judge(
  entry: Entry,
  matched: Series[],
  runs: number,
  unlisted: number[],
  flaky: ReadonlySet<FailureRecord>
): Quarantine {
  const all = matched.map(one => ({ ...one, strikes: one.strikes.filter(({ failure }) => says(entry, failure)) }))
  const trend = trendOf(all, runs, flaky)
  const lastFailure = Math.max(trend.lastIndexOf('f'), trend.lastIndexOf('x'))
  const lastDoubt = highest([
    lastFailure,
    ...unlisted,
    ...unique(all.map(({ lane }) => lane)).map(lane => highest(lane.blindRuns))
  ])
  // Each member that failed, or that the quarantine skipped, must earn its own release in its own lane.
  const skippedIn = (one: Series): number => (entry.kind === 'quarantine' ? (one.skippedIn ?? -1) : -1)
  const troubled = all.filter(one => one.strikes.length > 0 || skippedIn(one) >= 0)
  const cleanRuns = troubled.reduce(
    (fewest, one) => Math.min(fewest, passesAfter(one.passes, Math.max(lastDoubt, skippedIn(one)))),
    trend.slice(lastDoubt + 1).replaceAll('-', '').length
  )
  const seen = trend.slice(0, lastFailure + 1).replaceAll('-', '')
  const oldRate = seen.replaceAll('p', '').length / seen.length
  const neededRuns = Math.max(FEWEST_CLEAN_RUNS, Math.ceil(Math.log(CHANCE) / Math.log(1 - oldRate)) || 0)
  const failing = troubled.some(
    ({ passes, strikes }) => strikes.length > 0 && passesAfter(passes, highest(strikes.map(({ run }) => run))) === 0
  )
  const failures = all.reduce((sum, one) => sum + one.strikes.length, 0)
  const passes = all.reduce((sum, one) => one.passes.reduce((total, own) => total + own, sum), 0)
  return {
    kind: entry.kind,
    pattern: entry.test ?? entry.message ?? '',
    source: entry.source,
    state: failing ? 'failing' : passes === 0 ? 'unseen' : cleanRuns >= neededRuns ? 'release' : 'passing',
    rate: rateOf(failures, failures + passes),
    cleanRuns,
    neededRuns,
    trend
  }
}

/** Which entries have passed long enough. `unlisted` are the runs that were red and of which nothing is known. */
export function judgeQuarantines(
  watchlist: Watchlist,
  lanes: Lane[],
  runs: number,
  unlisted: number[],
  flaky: ReadonlySet<FailureRecord>
): Quarantine[] {
  const matched = new Map<Entry, Series[]>()
  for (const { tests } of watchlist.entries.length > 0 ? lanes : [])
    for (const series of tests.values())
      for (const entry of watchlist.matching(series.name))
        if (applies(entry, series)) entryOf(matched, entry, () => []).push(series)
  return watchlist.entries
    .map(entry =>
      judge(
        entry,
        entry.test === undefined ? asSeries(entry, lanes) : (matched.get(entry) ?? []),
        runs,
        unlisted,
        flaky
      )
    )
    .sort(
      (a, b) =>
        STATES.indexOf(a.state) - STATES.indexOf(b.state) || b.cleanRuns - a.cleanRuns || byText(a.pattern, b.pattern)
    )
}
