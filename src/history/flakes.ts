import { byText, groupBy, unique } from '../model/collections.ts'
import type { Breakage, Flake, History, Trend } from '../model/history.ts'
import { clip } from '../model/phrases.ts'
import { redact } from '../model/secrets.ts'
import { executionsOf, type Series, type FailureRecord } from './ledger.ts'
import { rateOf } from '../evidence/statistics.ts'

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0)

/** The worst that any of the series shows in each run. */
export function trendOf(all: Series[], runs: number, flaky: ReadonlySet<FailureRecord>): Trend {
  const marks = new Array<string>(runs).fill('-')
  for (const { passes } of all) for (let run = 0; run < runs; run++) if (passes[run]) marks[run] = 'p'
  for (const { strikes } of all)
    for (const strike of strikes) if (marks[strike.run] !== 'x') marks[strike.run] = flaky.has(strike) ? 'f' : 'x'
  return marks.join('')
}

function latestOf(strikes: FailureRecord[]): Pick<Flake, 'message' | 'url'> {
  const { failure, url } = strikes.reduce((latest, one) => (one.run >= latest.run ? one : latest))
  return { message: clip(failure.message.split('\n')[0] || failure.kind, 200), url }
}

const lanesOf = (all: Series[]): string[] => unique(all.map(({ lane }) => lane.name)).sort()

const countExecutions = (strikes: FailureRecord[]): number =>
  new Set(strikes.map(({ executionId }) => executionId)).size

const byCost = (a: Flake, b: Flake): number =>
  b.lostMs - a.lostMs || b.reruns - a.reruns || b.rate.failures - a.rate.failures || byText(a.test, b.test)

const isStillFailing = ({ passes, strikes }: Series): boolean => {
  const lastFailure = strikes.reduce((last, one) => (one.confirmed ? last : Math.max(last, one.run)), -1)
  return !passes.subarray(lastFailure + 1).some(Boolean) && !strikes.some(({ run }) => run > lastFailure)
}

/** Sums up the tests that failed: `flaky` holds the failures that are flakes. */
export function rankFailures(
  all: Series[],
  runs: number,
  flaky: ReadonlySet<FailureRecord>
): Pick<History, 'flakes' | 'families' | 'breakages'> {
  const flakesOf = (series: Series): FailureRecord[] => series.strikes.filter(one => flaky.has(one))
  const breaksOf = (series: Series): FailureRecord[] => series.strikes.filter(one => !flaky.has(one))

  const toFlake = (test: string, own: Series[], executions: number): Flake => {
    const strikes = own.flatMap(flakesOf)
    const unread = [...groupBy(own, ({ lane }) => lane)].flatMap(([lane, inLane]) =>
      unique(inLane.flatMap(flakesOf).map(({ job }) => job)).map(job => lane.unread.get(job) ?? 0)
    )
    return {
      test: redact(test),
      members: unique(own.map(({ name }) => name)).length,
      lanes: lanesOf(own),
      rate: rateOf(countExecutions(strikes), executions),
      unread: sum(unread),
      confirmed: countExecutions(strikes.filter(({ confirmed }) => confirmed)),
      reruns: countExecutions(strikes.filter(({ rerun }) => rerun)),
      lostMs: Math.round(sum(strikes.map(({ lostMs }) => lostMs))),
      ...latestOf(strikes),
      trend: trendOf(own, runs, flaky)
    }
  }

  const toBreakage = (test: string, own: Series[]): Breakage => ({
    test: redact(test),
    lanes: lanesOf(own),
    failedRuns: unique(own.flatMap(breaksOf).map(({ run }) => run)).length,
    stillFailing: own.some(isStillFailing),
    ...latestOf(own.flatMap(breaksOf)),
    trend: trendOf(own, runs, flaky)
  })

  const flaking = all.filter(series => flakesOf(series).length > 0)
  const broken = all.filter(series => breaksOf(series).length > 0)
  return {
    flakes: [...groupBy(flaking, ({ name }) => name)]
      .map(([test, own]) => toFlake(test, own, sum(own.map(executionsOf))))
      .sort(byCost),
    families: [...groupBy(flaking, ({ family }) => family.name)]
      .filter(([, own]) => own.some(({ name }) => name !== own[0].name))
      .map(([name, own]) => toFlake(name, own, sum(unique(own.map(one => one.family)).map(one => one.executions))))
      .sort(byCost),
    breakages: [...groupBy(broken, ({ name }) => name)]
      .map(([test, own]) => toBreakage(test, own))
      .sort(
        (a, b) =>
          Number(b.stillFailing) - Number(a.stillFailing) || b.failedRuns - a.failedRuns || byText(a.test, b.test)
      )
  }
}
