import { byText, entryOf, unique, sumOf } from '../../model/collections.ts'
import type { Quarantine } from '../../model/history.ts'
import { matchesJob, matchesFailure } from '../../judge/facts/known-issues.ts'
import { systemOf, withProbes } from './probes.ts'
import { trendOf } from './ranking.ts'
import { executionsOf, type Lane, type TestRecord, type FailureRecord } from './test-records.ts'
import { rateOf } from '../../judge/compare/statistics.ts'
import type { Entry, Watchlist } from './watchlist.ts'

const FEWEST_CLEAN_RUNS = 20
/** A release needs enough clean runs that, at the old failure rate, they would have at most this chance. */
const MOST_CHANCE_OF_LUCK = 0.05
/** In the order in which they are listed. */
const STATES: Quarantine['state'][] = ['release', 'passing', 'failing', 'unseen']

/** In a GPU family's name, an X after a digit stands for the rest of the model number. */
const isGpu = (wanted: string, { job, traits }: TestRecord): boolean =>
  job.toLowerCase().includes(wanted.toLowerCase()) ||
  new RegExp(`^${wanted.replace(/(?<=\dx*)x/gi, '.*')}$`, 'i').test(traits.architecture ?? '')

/** A pass where the entry does not apply says nothing of the place where it does. */
const applies = (entry: Entry, testRecord: TestRecord): boolean =>
  matchesJob(entry, { job: testRecord.job, lane: testRecord.lane.name }) &&
  (entry.gpu === undefined || isGpu(entry.gpu, testRecord)) &&
  (entry.os === undefined || entry.os === systemOf(testRecord))

/** An entry that names no test is judged by whole jobs: in the lanes that showed its message, or else in all. */
function asJobRecords(entry: Entry, lanes: Lane[]): TestRecord[] {
  const all = lanes.map((lane): TestRecord => {
    const inLane = [...lane.causes, ...[...lane.tests.values()].flatMap(({ failures }) => failures)]
    const runs = new Map(
      inLane.filter(({ failure }) => matchesFailure(entry, failure)).map(found => [found.run, found.failure])
    )
    const blank = { executionId: 0, job: lane.name, url: '', confirmed: false, lostMs: 0, rerun: false }
    const failures = [...runs].map(([run, failure]): FailureRecord => ({ ...blank, run, failure }))
    return {
      name: '',
      lane,
      family: { name: '', executions: 0 },
      job: lane.name,
      traits: {},
      passes: lane.green,
      failures
    }
  })
  const inScope = all.filter(testRecord => applies(entry, testRecord))
  return inScope.some(({ failures }) => failures.length > 0)
    ? inScope.filter(({ failures }) => failures.length > 0)
    : inScope
}

const highest = (values: Iterable<number>): number => [...values].reduce((most, value) => Math.max(most, value), -1)

/** The number of later runs with a pass. */
const passesAfter = (passes: Uint16Array, run: number): number => passes.subarray(run + 1).filter(Boolean).length

export function judgeEntry(
  entry: Entry,
  matched: TestRecord[],
  runs: number,
  unlisted: number[],
  flaky: ReadonlySet<FailureRecord>
): Quarantine {
  const all = matched.map(testRecord => ({
    ...testRecord,
    failures: testRecord.failures.filter(({ failure }) => matchesFailure(entry, failure))
  }))
  const trend = trendOf(all, runs, flaky)
  const lastFailure = Math.max(trend.lastIndexOf('f'), trend.lastIndexOf('x'))
  // A red job that was not read may hold the failure too.
  const lastPossibleFailure = highest([
    lastFailure,
    ...unlisted,
    ...unique(all.map(({ lane }) => lane)).map(lane => highest(lane.unreadRuns))
  ])
  // Each member that failed, or that the quarantine skipped, must earn its own release in its own lane or in a probe of it.
  const skippedIn = (testRecord: TestRecord): number =>
    entry.kind === 'quarantine' ? (testRecord.skippedIn ?? -1) : -1
  const atHome = all.filter(testRecord => testRecord.failures.length > 0 || skippedIn(testRecord) >= 0)
  const mustEarnRelease = entry.kind === 'quarantine' ? withProbes(atHome, all) : atHome
  const cleanRuns = mustEarnRelease.reduce(
    (fewest, testRecord) =>
      Math.min(fewest, passesAfter(testRecord.passes, Math.max(lastPossibleFailure, skippedIn(testRecord)))),
    trend.slice(lastPossibleFailure + 1).replaceAll('-', '').length
  )
  // The old rate is that of the runs up to the last failure, in which the test was seen.
  const seen = trend.slice(0, lastFailure + 1).replaceAll('-', '')
  const oldRate = seen.replaceAll('p', '').length / seen.length
  const neededRuns = Math.max(FEWEST_CLEAN_RUNS, Math.ceil(Math.log(MOST_CHANCE_OF_LUCK) / Math.log(1 - oldRate)) || 0)
  const failing = mustEarnRelease.some(
    ({ passes, failures }) => failures.length > 0 && passesAfter(passes, highest(failures.map(({ run }) => run))) === 0
  )
  const failures = sumOf(all, testRecord => testRecord.failures.length)
  const passes = sumOf(all, executionsOf) - failures
  return {
    kind: entry.kind,
    pattern: entry.listedAs ?? entry.test ?? entry.message ?? '',
    source: entry.source,
    lane: entry.lane,
    message: entry.message,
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
  const matched = new Map<Entry, TestRecord[]>()
  for (const { tests } of watchlist.entries.length > 0 ? lanes : [])
    for (const testRecord of tests.values())
      for (const entry of watchlist.matching(testRecord.name))
        if (applies(entry, testRecord)) entryOf(matched, entry, () => []).push(testRecord)
  return watchlist.entries
    .map(entry =>
      judgeEntry(
        entry,
        entry.test === undefined ? asJobRecords(entry, lanes) : (matched.get(entry) ?? []),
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
