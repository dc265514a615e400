import { roughCommand } from '../../judge/advice/reproduce.ts'
import { shortLine, stressLine } from '../../judge/advice/short-line.ts'
import { steadyNameOf } from '../../judge/compare/lanes/job-name.ts'
import { rateOf } from '../../judge/compare/statistics.ts'
import { byText, groupBy, sumOf, unique } from '../../model/collections.ts'
import type { HistoryRun, Trouble } from '../../model/history.ts'
import type { Seen, Standing, Topic } from '../../model/tickets.ts'
import { clip } from '../../text/phrases.ts'
import { redact } from '../../text/redact.ts'
import type { OtherRecords } from './other-records.ts'
import { judgeEntry } from './quarantines.ts'
import { brokeBetween } from './ranges.ts'
import { isStillFailing, trendOf } from './ranking.ts'
import type { FailureRecord, TestRecord } from './test-records.ts'
import { keyOfName } from '../../judge/origin/tickets.ts'

/** Sums up a history as the things that keep going wrong: flaky families, hangs, breakages and faulty hosts. */

/** A topic keeps this many of its names and lanes, since its ticket's marker holds them. */
const MOST_NAMES = 30

export interface Records {
  of: Record<Topic['of'], TestRecord[]>
  hostRulings: OtherRecords['hostRulings']
  runs: HistoryRun[]
  /** The red runs of which nothing is known. */
  unlisted: number[]
  flaky: ReadonlySet<FailureRecord>
}

/** A record with those of its failures that belong to one trouble. */
interface Part {
  record: TestRecord
  failures: FailureRecord[]
}

const nameOf = ({ family }: TestRecord): string => redact(family.name)

/** How each topic stands. One that has no failure left in the history is judged by its passes in its own lanes. */
export function standingsIn({ of, runs, unlisted, flaky }: Records): (topic: Topic) => Standing {
  const byName = new Map(
    (['tests', 'jobs', 'host'] as const).map(kind => [
      kind,
      groupBy(of[kind], record => keyOfName(kind, nameOf(record)))
    ])
  )
  return topic => {
    const named = topic.names.flatMap(name => byName.get(topic.of)?.get(keyOfName(topic.of, name)) ?? [])
    const lanes = topic.lanes.map(steadyNameOf)
    const records = named.filter(
      record => topic.of === 'host' || record.failures.length > 0 || lanes.includes(steadyNameOf(record.lane.name))
    )
    const standingOf = (some: TestRecord[]): Standing => {
      const { state, cleanRuns, neededRuns } = judgeEntry(
        { kind: 'quarantine', source: '' },
        some,
        runs.length,
        unlisted,
        flaky
      )
      return { state, cleanRuns, neededRuns }
    }
    const whole = standingOf(records)
    // Passes in one lane, or of one test, say nothing of another.
    const parts =
      whole.state !== 'release'
        ? []
        : [
            ...lanes.map(lane => records.filter(record => steadyNameOf(record.lane.name) === lane)),
            ...topic.names.map(name =>
              records.filter(record => keyOfName(topic.of, nameOf(record)) === keyOfName(topic.of, name))
            )
          ]
    return parts.map(standingOf).find(({ state }) => state !== 'release') ?? whole
  }
}

const someOf = (names: string[]): string[] => unique(names).sort(byText).slice(0, MOST_NAMES)

function troubleOf(
  kind: Trouble['kind'],
  of: Topic['of'],
  parts: Part[],
  records: Records
): Omit<Trouble, keyof Standing> | undefined {
  const { runs, flaky, hostRulings } = records
  const failures = parts
    .flatMap(({ record, failures }) => failures.map(failure => ({ ...failure, record })))
    .sort((a, b) => a.run - b.run)
  const [first, last] = [failures[0], failures.at(-1)]
  if (!first || !last) return undefined
  const seen = ({ run, url }: FailureRecord): Seen => ({
    at: runs[run]?.createdAt ?? '',
    url,
    runUrl: runs[run]?.url ?? ''
  })
  const trend = trendOf(
    parts.map(({ record, failures }) => ({ ...record, failures })),
    runs.length,
    flaky
  )
  const ruling = of === 'host' ? hostRulings.get(last.record.name) : undefined
  const test = of === 'tests' ? redact(last.record.name) : undefined
  const command = roughCommand({ test: test ?? null, ...last.record.program }, {})
  return {
    kind: kind === 'flake' && last.verdict === 'hang' ? 'hang' : kind,
    of,
    names: someOf(parts.map(({ record }) => nameOf(record))),
    lanes: of === 'host' ? [] : someOf(parts.map(({ record }) => record.lane.name)),
    rate: rateOf(trend.replace(/[p-]/g, '').length, trend.replaceAll('-', '').length),
    failures: unique(failures.map(({ executionId }) => executionId)).length,
    lostMs: Math.round(sumOf(failures, ({ lostMs }) => lostMs)),
    first: seen(first),
    last: seen(last),
    test,
    message: ruling?.reason ?? clip(last.failure.message.split('\n')[0] || last.failure.kind, 300),
    file: of === 'host' ? undefined : last.failure.location?.file,
    command: command && shortLine(command),
    stressCommand: command && kind !== 'breakage' ? stressLine(command) : undefined,
    fleetNote: ruling?.fleetNote,
    trend
  }
}

/** The failures that a test or a build has had since it last passed, or else in its last streak. */
function lastBreakOf(record: TestRecord, { flaky }: Records): Part {
  const broken = record.failures.filter(failure => !flaky.has(failure) && !failure.isCollateral)
  const end = broken.reduce((last, { run }) => Math.max(last, run), -1)
  const lastPass = record.passes.subarray(0, Math.max(0, end)).findLastIndex(Boolean)
  return { record, failures: broken.filter(({ run }) => run > lastPass) }
}

/** Tests and builds that broke between the same two runs, and stand alike, most likely have one cause. */
const breakagesAmong = (families: Part[][], { runs, flaky }: Records): Part[][] =>
  [
    ...groupBy(families, parts => {
      const trend = trendOf(
        parts.map(({ record, failures }) => ({ ...record, failures })),
        runs.length,
        flaky
      )
      const isBroken = parts.some(({ record }) => isStillFailing(record))
      // With no pass before it, it broke before the history begins, and nothing says that it broke with the others.
      const start = isBroken ? brokeBetween(trend)?.bad : trend.indexOf('x')
      return `${isBroken} ${start ?? parts[0]?.record.family.name}`
    }).values()
  ].map(group => group.flat())

/** The costliest first. */
export function troublesOf(records: Records): Trouble[] {
  const failed = (of: Topic['of']): TestRecord[] => records.of[of].filter(({ failures }) => failures.length > 0)
  const withFailures = (parts: Part[]): Part[] => parts.filter(({ failures }) => failures.length > 0)
  const flakes: Part[][] = []
  const broken: Part[][] = []
  for (const family of groupBy(failed('tests'), record => record.family.name).values()) {
    const breaks = withFailures(family.map(record => lastBreakOf(record, records)))
    const flaking = withFailures(
      family.map(record => ({
        record,
        failures: record.failures.filter(failure => records.flaky.has(failure) && !failure.isCollateral)
      }))
    )
    // One failure at the end of a flake's record is most likely the flake again.
    const isBroken = breaks.some(({ record, failures }) => isStillFailing(record) && failures.length > 1)
    if (flaking.length > 0 && !isBroken) flakes.push(flaking)
    else if (breaks.length > 0) broken.push(breaks)
  }
  const builds = failed('jobs').map(record => [lastBreakOf(record, records)])
  const standingOf = standingsIn(records)
  return [
    ...flakes.map(parts => troubleOf('flake', 'tests', parts, records)),
    ...breakagesAmong(broken, records).map(parts => troubleOf('breakage', 'tests', parts, records)),
    ...breakagesAmong(builds, records).map(parts => troubleOf('breakage', 'jobs', parts, records)),
    ...failed('host').map(record => troubleOf('host', 'host', [{ record, failures: record.failures }], records))
  ]
    .flatMap(trouble => (trouble ? [{ ...trouble, ...standingOf(trouble) }] : []))
    .sort((a, b) => b.lostMs - a.lostMs || b.failures - a.failures || byText(String(a.names), String(b.names)))
}
