import { byText, groupBy, unique, sumOf } from '../../model/collections.ts'
import type { Breakage, Flake, History, Trend } from '../../model/history.ts'
import { clip } from '../../text/phrases.ts'
import { redact } from '../../text/redact.ts'
import { executionsOf, type TestRecord, type FailureRecord } from './test-records.ts'
import { rateOf } from '../../judge/compare/statistics.ts'
import { steadyNameOf } from '../../judge/compare/lanes/job-name.ts'

/** One mark for each run: the worst result of any of the tests. */
export function trendOf(all: TestRecord[], runs: number, flaky: ReadonlySet<FailureRecord>): Trend {
  const marks = new Array<string>(runs).fill('-')
  for (const { passes } of all) for (let run = 0; run < runs; run++) if (passes[run]) marks[run] = 'p'
  for (const { failures } of all)
    for (const record of failures) if (marks[record.run] !== 'x') marks[record.run] = flaky.has(record) ? 'f' : 'x'
  return marks.join('')
}

function latestOf(failures: FailureRecord[]): Pick<Flake, 'message' | 'url' | 'file'> {
  const { failure, url } = failures.reduce((latest, record) => (record.run >= latest.run ? record : latest))
  return { message: clip(failure.message.split('\n')[0] || failure.kind, 200), url, file: failure.location?.file }
}

const lanesOf = (all: TestRecord[]): string[] => unique(all.map(({ lane }) => lane.name)).sort()

const countExecutions = (failures: FailureRecord[]): number =>
  new Set(failures.map(({ executionId }) => executionId)).size

const byCost = (a: Flake, b: Flake): number =>
  b.lostMs - a.lostMs || b.reruns - a.reruns || b.rate.failures - a.rate.failures || byText(a.test, b.test)

/** Whether neither a pass nor a confirmed flake has come since the test's last other failure. */
export const isStillFailing = ({ passes, failures }: TestRecord): boolean => {
  const lastFailure = failures.reduce((last, record) => (record.confirmed ? last : Math.max(last, record.run)), -1)
  return !passes.subarray(lastFailure + 1).some(Boolean) && !failures.some(({ run }) => run > lastFailure)
}

/** Sums up the tests that failed: `flaky` holds the failures that are flakes. */
export function rankFailures(
  all: TestRecord[],
  runs: number,
  flaky: ReadonlySet<FailureRecord>
): Pick<History, 'flakes' | 'families' | 'breakages'> {
  const flakesOf = (testRecord: TestRecord): FailureRecord[] => testRecord.failures.filter(record => flaky.has(record))
  const breaksOf = (testRecord: TestRecord): FailureRecord[] => testRecord.failures.filter(record => !flaky.has(record))

  const toFlake = (test: string, group: TestRecord[], executions: number): Flake => {
    const failures = group.flatMap(flakesOf)
    const unread = [...groupBy(group, ({ lane }) => lane)].flatMap(([lane, inLane]) =>
      unique(inLane.flatMap(flakesOf).map(({ job }) => steadyNameOf(job))).map(job => lane.unread.get(job) ?? 0)
    )
    return {
      test: redact(test),
      members: unique(group.map(({ name }) => name)).length,
      lanes: lanesOf(group),
      rate: rateOf(countExecutions(failures), executions),
      unread: sumOf(unread, executions => executions),
      confirmed: countExecutions(failures.filter(({ confirmed }) => confirmed)),
      reruns: countExecutions(failures.filter(({ rerun }) => rerun)),
      lostMs: Math.round(sumOf(failures, ({ lostMs }) => lostMs)),
      ...latestOf(failures),
      trend: trendOf(group, runs, flaky)
    }
  }

  const toBreakage = (test: string, group: TestRecord[]): Breakage => ({
    test: redact(test),
    lanes: lanesOf(group),
    failedRuns: unique(group.flatMap(breaksOf).map(({ run }) => run)).length,
    stillFailing: group.some(isStillFailing),
    ...latestOf(group.flatMap(breaksOf)),
    trend: trendOf(group, runs, flaky)
  })

  const flaking = all.filter(testRecord => flakesOf(testRecord).length > 0)
  const broken = all.filter(testRecord => breaksOf(testRecord).length > 0)
  return {
    flakes: [...groupBy(flaking, ({ name }) => name)]
      .map(([test, group]) => toFlake(test, group, sumOf(group, executionsOf)))
      .sort(byCost),
    families: [...groupBy(flaking, ({ family }) => family.name)]
      .filter(([, group]) => group.some(({ name }) => name !== group[0].name))
      .map(([name, group]) =>
        toFlake(
          name,
          group,
          sumOf(unique(group.map(testRecord => testRecord.family)), family => family.executions)
        )
      )
      .sort(byCost),
    breakages: [...groupBy(broken, ({ name }) => name)]
      .map(([test, group]) => toBreakage(test, group))
      .sort(
        (a, b) =>
          Number(b.stillFailing) - Number(a.stillFailing) || b.failedRuns - a.failedRuns || byText(a.test, b.test)
      )
  }
}
