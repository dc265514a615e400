import { fingerprintOf } from '../evidence/fingerprint.ts'
import { groupBy } from '../model/collections.ts'
import { executionsOf, type Lane, type Series, type FailureRecord } from './ledger.ts'

const EXTRA_MEMBERS = 2

/** Failures of one test in runs with no seen pass between them, or its confirmed flakes in one run. */
interface FailureStreak {
  series: Series
  strikes: [FailureRecord, ...FailureRecord[]]
  first: number
  last: number
  confirmed: boolean
  /** It was seen to pass both before and after. */
  enclosed: boolean
}

function spellsOf(series: Series): FailureStreak[] {
  const byRun = groupBy(series.strikes, ({ run }) => run)
  const spells: FailureStreak[] = []
  let open: FailureStreak | undefined
  let passedBefore = false
  for (const [run, passes] of series.passes.entries()) {
    const strikes = byRun.get(run)
    if (!strikes && passes === 0) continue
    if (strikes?.some(({ confirmed }) => !confirmed)) {
      if (open) open.strikes.push(...strikes)
      else spells.push((open = { series, strikes, first: run, last: run, confirmed: false, enclosed: false }))
      open.last = run
      continue
    }
    if (open) open.enclosed = passedBefore
    if (strikes) spells.push({ series, strikes, first: run, last: run, confirmed: true, enclosed: true })
    open = undefined
    passedBefore = true
  }
  return spells
}

/** Spells that overlap are one event, however many members of a family it struck. */
function eventsOf(spells: FailureStreak[]): FailureStreak[][] {
  const events: FailureStreak[][] = []
  let end = -1
  for (const spell of spells.toSorted((a, b) => a.first - b.first)) {
    if (spell.first > end) events.push([])
    events.at(-1)?.push(spell)
    end = Math.max(end, spell.last)
  }
  return events
}

/** The spells that came and went like another event. A family that fails all at once is not like one member that does. */
function recurring(kin: FailureStreak[]): Set<FailureStreak> {
  const events = eventsOf(kin.filter(({ enclosed }) => enclosed))
  const hasLike = (event: FailureStreak[]): boolean =>
    events.some(other => other !== event && Math.abs(other.length - event.length) <= EXTRA_MEMBERS)
  return new Set(events.filter(hasLike).flat())
}

/** A failure that says nothing of itself is like others of the same test only. */
function kinOf({ series, strikes }: FailureStreak): string {
  const { text, blank } = fingerprintOf(strikes[0].failure)
  return `${blank ? series.name : series.family.name}\n${text}`
}

/** Several failures in a row are a flake's only if the test flakes often enough by itself to make them plausible. */
function isPlausible(spell: FailureStreak, own: FailureStreak[], flakeProbability: number): boolean {
  const others = own.filter(other => other !== spell)
  if (others.length < 2 && !others.some(({ confirmed }) => confirmed)) return false
  const { length } = spell.strikes
  return (others.length / (executionsOf(spell.series) - length)) ** (length - 1) >= flakeProbability
}

/**
 * The failures in a lane that are flakes: those with a pass on the same commit, and those that came and went more than
 * once with one fingerprint. The rest are of a test that broke, whether or not it has been mended.
 */
export function flakesIn(lane: Lane, flakeProbability: number): FailureRecord[] {
  const spells = [...lane.tests.values()].filter(({ strikes }) => strikes.length > 0).flatMap(spellsOf)
  return [...groupBy(spells, kinOf).values()].flatMap(kin => {
    const recurs = recurring(kin)
    return [...groupBy(kin, ({ series }) => series).values()].flatMap(own =>
      own.flatMap(spell => {
        const cameAndWent =
          recurs.has(spell) && (spell.strikes.length === 1 || isPlausible(spell, own, flakeProbability))
        return cameAndWent ? spell.strikes : spell.strikes.filter(({ confirmed }) => confirmed)
      })
    )
  })
}
