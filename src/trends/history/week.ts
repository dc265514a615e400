import { sumOf } from '../../model/collections.ts'
import type { Trouble, Week } from '../../model/history.ts'
import type { Records } from './troubles.ts'

const WEEK_MS = 7 * 86_400_000

/** The seven days up to the newest run, against the seven before. */
export function weekOf(troubles: Trouble[], { of, runs }: Records): Week | undefined {
  const times = runs.map(({ createdAt }) => Date.parse(createdAt))
  const newest = times.at(-1)
  if (newest === undefined) return undefined
  const startOf = (weeksAgo: number): number => times.findIndex(time => time > newest - weeksAgo * WEEK_MS)
  const [start, startBefore] = [startOf(1), startOf(2)]

  const failures = Object.values(of).flatMap(records => records.flatMap(record => record.failures))
  const lostBetween = (from: number, to: number): number =>
    Math.round(sumOf(failures, ({ run, lostMs }) => (run >= from && run < to ? lostMs : 0)))

  const isNew = ({ trend }: Trouble): boolean => trend.search(/[fx]/) >= start && trend.slice(0, start).includes('p')
  const isFixed = ({ kind, state, trend, cleanRuns, neededRuns }: Trouble): boolean =>
    kind === 'breakage'
      ? state !== 'failing' && trend.indexOf('p', trend.lastIndexOf('x')) >= start
      : state === 'release' && cleanRuns - trend.slice(start).replaceAll('-', '').length < neededRuns
  // A test that failed once and then passed is neither news nor a fix.
  const namesOf = (some: Trouble[]): string[] =>
    some
      .filter(({ kind, failures, state }) => kind !== 'breakage' || failures > 1 || state === 'failing')
      .flatMap(({ names }) => names)
  return {
    until: new Date(newest).toISOString().slice(0, 10),
    new: namesOf(troubles.filter(trouble => isNew(trouble) && !isFixed(trouble))),
    fixed: namesOf(troubles.filter(isFixed)),
    lostMs: lostBetween(start, runs.length),
    lostMsBefore: startBefore > 0 ? lostBetween(startBefore, start) : undefined
  }
}
