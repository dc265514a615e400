import { entryOf, unique } from '../../../../model/collections.ts'
import type { Effect } from '../../../../model/quarantine-list.ts'
import { fits } from '../../../../text/names.ts'
import { familiesIn, fitsAny, runs, suitesFor, SYSTEMS, type Categories, type Suite, type Target } from './selection.ts'

/** How an edit changes the entry of one category in one kind of job. A job may also gain or lose the whole entry. */
export interface Change extends Target {
  category: string
  before?: Suite
  after?: Suite
  /** The patterns that only the new entry leaves out, and those that only the old one does. */
  added: string[]
  removed: string[]
}

const onlyIn = (suite?: Suite, other?: Suite): string[] =>
  unique(suite?.excluded ?? []).filter(pattern => !other?.excluded.includes(pattern))

/** Compares two versions of a file, for the given families and all that either version names. */
export function changesBetween(old: Categories, edited: Categories, families: string[]): Change[] {
  const gpus = unique([...families, ...familiesIn(old), ...familiesIn(edited)])
  return gpus
    .flatMap(gpu => SYSTEMS.map(os => ({ gpu, os })))
    .flatMap(target => {
      const [oldSuites, newSuites] = [suitesFor(old, target), suitesFor(edited, target)]
      return unique([...oldSuites, ...newSuites].map(({ category }) => category)).map((category): Change => {
        const [before, after] = [oldSuites, newSuites].map(suites => suites.find(suite => suite.category === category))
        return { ...target, category, before, after, added: onlyIn(after, before), removed: onlyIn(before, after) }
      })
    })
    .filter(change => isWholeEntry(change) || change.added.length + change.removed.length > 0)
}

/** Whether more changes than the patterns that are left out. */
export const isWholeEntry = ({ before, after }: Change): boolean => String(before?.wanted) !== String(after?.wanted)

export const placeOf = ({ category, gpu, os }: Change): string => `the category ${category} on ${gpu}, ${os}`

/** Tests that fit the same patterns of the changed entries fare alike, so the first of them can stand for the rest. */
function standIns(changes: Change[]): (test: string) => string {
  const suites = changes.flatMap(({ before, after }) => [before ?? [], after ?? []].flat())
  const patterns = unique(suites.flatMap(({ wanted, excluded }) => [...wanted, ...excluded]))
  const [byTest, byFitting] = [new Map<string, string>(), new Map<string, string>()]
  const fitting = (test: string): string => patterns.filter(pattern => fits(pattern, test)).join(':')
  return test =>
    test.includes('*') ? test : entryOf(byTest, test, () => entryOf(byFitting, fitting(test), () => test))
}

/** What the changes do to the given tests. A pattern that fits none of them stands for its own tests. */
export function effectsOf(changes: Change[], names: string[]): Effect[] {
  const patterns = unique(changes.flatMap(({ added, removed }) => [...added, ...removed]))
  const unseen = patterns.filter(pattern => !names.some(name => fitsAny([pattern], name)))
  const all = [...names, ...unseen]
  const touched = all.filter(name => fitsAny(patterns, name))
  const standInFor = standIns(changes)
  return changes.flatMap(change => {
    const { gpu, os, category, before, after } = change
    const tests = isWholeEntry(change) ? all : touched
    const onlyRunBy = (suite?: Suite, other?: Suite): string[] => {
      const isOnlyRun = (test: string): boolean | undefined =>
        suite && runs(suite, test) && !(other && runs(other, test))
      const found = new Set(unique(tests.map(standInFor)).filter(isOnlyRun))
      return tests.filter(test => found.has(standInFor(test)))
    }
    const [stopped, started] = [onlyRunBy(before, after), onlyRunBy(after, before)]
    return stopped.length + started.length > 0 ? [{ gpu, os, category, stopped, started }] : []
  })
}
