import { fingerprintOf } from '../../judge/compare/failures/fingerprint.ts'
import { chanceOfStreak, hitsAboutAsMany, isPlausible } from '../../judge/compare/flakiness.ts'
import { groupBy } from '../../model/collections.ts'
import type { Thresholds } from '../../model/config.ts'
import { executionsOf, type Lane, type TestRecord, type FailureRecord } from './test-records.ts'

/** Failures of one test in runs with no seen pass between them, or its confirmed flakes in one run. */
interface FailureStreak {
  testRecord: TestRecord
  failures: [FailureRecord, ...FailureRecord[]]
  first: number
  last: number
  confirmed: boolean
  /** It was seen to pass both before and after. */
  enclosed: boolean
}

function streaksOf(testRecord: TestRecord): FailureStreak[] {
  const byRun = groupBy(testRecord.failures, ({ run }) => run)
  const streaks: FailureStreak[] = []
  let open: FailureStreak | undefined
  let passedBefore = false
  for (const [run, passes] of testRecord.passes.entries()) {
    const failures = byRun.get(run)
    if (!failures && passes === 0) continue
    if (failures?.some(({ confirmed }) => !confirmed)) {
      if (open) open.failures.push(...failures)
      else streaks.push((open = { testRecord, failures, first: run, last: run, confirmed: false, enclosed: false }))
      open.last = run
      continue
    }
    if (open) open.enclosed = passedBefore
    if (failures) streaks.push({ testRecord, failures, first: run, last: run, confirmed: true, enclosed: true })
    open = undefined
    passedBefore = true
  }
  return streaks
}

/** Streaks that overlap in time are one event, however many of a family's tests they hit. */
function eventsOf(streaks: FailureStreak[]): FailureStreak[][] {
  const events: FailureStreak[][] = []
  let end = -1
  for (const streak of streaks.toSorted((a, b) => a.first - b.first)) {
    if (streak.first > end) events.push([])
    events.at(-1)?.push(streak)
    end = Math.max(end, streak.last)
  }
  return events
}

/** The streaks of events that came and went more than once, in about as many tests each time. */
function recurring(alike: FailureStreak[]): Set<FailureStreak> {
  const events = eventsOf(alike.filter(({ enclosed }) => enclosed))
  const hasLike = (event: FailureStreak[]): boolean =>
    events.some(
      other =>
        other !== event && hitsAboutAsMany(event.length, other.length) && hitsAboutAsMany(other.length, event.length)
    )
  return new Set(events.filter(hasLike).flat())
}

/** Streaks with an equal result are alike. A failure without a message is only like others of the same test. */
function likenessOf({ testRecord, failures }: FailureStreak): string {
  const { text, blank } = fingerprintOf(failures[0].failure)
  return `${blank ? testRecord.name : testRecord.family.name}\n${text}`
}

/** Several failures in a row are a flake's only if the test flakes often enough by itself to make them plausible. */
function isPlausibleStreak(streak: FailureStreak, ofTest: FailureStreak[], thresholds: Thresholds): boolean {
  const others = ofTest.filter(other => other !== streak)
  if (others.length < 2 && !others.some(({ confirmed }) => confirmed)) return false
  const { length } = streak.failures
  const record = { failures: others.length, executions: executionsOf(streak.testRecord) - length }
  // The first failure is what makes it a streak, so only the later ones count towards the chance.
  return isPlausible(chanceOfStreak(record, length - 1), thresholds)
}

/**
 * The failures in a lane that are flakes: those with a pass on the same commit, and those that came and went more than
 * once with one fingerprint. The rest are of a test that broke, whether or not it has been mended.
 */
export function flakesIn(lane: Lane, thresholds: Thresholds): FailureRecord[] {
  const streaks = [...lane.tests.values()].filter(({ failures }) => failures.length > 0).flatMap(streaksOf)
  return [...groupBy(streaks, likenessOf).values()].flatMap(alike => {
    const recurs = recurring(alike)
    return [...groupBy(alike, ({ testRecord }) => testRecord).values()].flatMap(ofTest =>
      ofTest.flatMap(streak => {
        const cameAndWent =
          recurs.has(streak) && (streak.failures.length === 1 || isPlausibleStreak(streak, ofTest, thresholds))
        return cameAndWent && !streak.failures.some(({ verdict }) => verdict === 'environment')
          ? streak.failures
          : streak.failures.filter(({ confirmed }) => confirmed)
      })
    )
  })
}
