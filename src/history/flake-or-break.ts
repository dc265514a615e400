import { fingerprintOf } from '../evidence/fingerprint.ts'
import { groupBy } from '../model/collections.ts'
import { executionsOf, type Lane, type Series, type Strike } from './ledger.ts'

/** Failures of one test in runs with no seen pass between them, or its confirmed flakes in one run. */
interface Spell {
  series: Series
  strikes: [Strike, ...Strike[]]
  first: number
  last: number
  confirmed: boolean
  /** It was seen to pass both before and after. */
  enclosed: boolean
}

function spellsOf(series: Series): Spell[] {
  const byRun = groupBy(series.strikes, ({ run }) => run)
  const spells: Spell[] = []
  let open: Spell | undefined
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
function countEvents(spells: Spell[]): number {
  let [events, end] = [0, -1]
  for (const { first, last } of spells.toSorted((a, b) => a.first - b.first)) {
    if (first > end) events++
    end = Math.max(end, last)
  }
  return events
}

/** A failure that says nothing of itself is like others of the same test only. */
function kinOf({ series, strikes }: Spell): string {
  const { text, blank } = fingerprintOf(strikes[0].failure)
  return `${blank ? series.name : series.family.name}\n${text}`
}

/** Several failures in a row are a flake's only if the test flakes often enough by itself to make them plausible. */
function isPlausible(spell: Spell, own: Spell[], flakeProbability: number): boolean {
  const others = own.filter(other => other !== spell)
  if (others.length < 2 && !others.some(({ confirmed }) => confirmed)) return false
  const { length } = spell.strikes
  return (others.length / (executionsOf(spell.series) - length)) ** (length - 1) >= flakeProbability
}

/**
 * The failures in a lane that are flakes: those with a pass on the same commit, and those that came and went more than
 * once with one fingerprint. The rest are of a test that broke, whether or not it has been mended.
 */
export function flakesIn(lane: Lane, flakeProbability: number): Strike[] {
  const spells = [...lane.tests.values()].filter(({ strikes }) => strikes.length > 0).flatMap(spellsOf)
  return [...groupBy(spells, kinOf).values()].flatMap(kin => {
    const recurs = countEvents(kin.filter(({ enclosed }) => enclosed)) > 1
    return [...groupBy(kin, ({ series }) => series).values()].flatMap(own =>
      own.flatMap(spell => {
        const cameAndWent =
          spell.enclosed && recurs && (spell.strikes.length === 1 || isPlausible(spell, own, flakeProbability))
        return cameAndWent ? spell.strikes : spell.strikes.filter(({ confirmed }) => confirmed)
      })
    )
  })
}
