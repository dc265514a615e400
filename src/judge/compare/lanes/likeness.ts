import { saysItsWork, type JobName } from './job-name.ts'

/**
 * `same`: the names differ only in what changes from run to run. `possible`: their titles differ too, so only their
 * tests can show that the jobs do the same work.
 */
export type Likeness = 'same' | 'possible' | undefined

function hasTitleOf({ title }: JobName, other: JobName): boolean {
  for (const word of title) if (!other.words.has(word)) return false
  return true
}

/** The words of a name that the other lacks. One project may stand alone where the other name lists several. */
function extraWords(name: JobName, other: JobName): string[] {
  const isOnlyProject = (word: string): boolean =>
    name.projects.size === 0 && other.projects.has(word) && !name.title.has(word)
  return [...name.words].filter(word => !other.words.has(word) && !isOnlyProject(word))
}

/** A name that says nothing but its projects needs one of them in the other name. */
function sharesWork(name: JobName, other: JobName): boolean {
  const inOther = (project: string): boolean => other.projects.has(project) || other.words.has(project)
  return name.projects.size === 0 || saysItsWork(name) || [...name.projects].some(inOther)
}

/** How alike two names are, apart from the machines. Names from two workflows are expected to differ more. */
export function likenessOf(first: JobName, second: JobName, inOtherWorkflow: boolean): Likeness {
  // This settles nearly all pairs of a large workflow at little cost.
  if (!inOtherWorkflow && !(hasTitleOf(first, second) && hasTitleOf(second, first))) return undefined
  if (first.settings !== second.settings || !sharesWork(first, second) || !sharesWork(second, first)) return undefined
  const sides = [
    { name: first, extra: extraWords(first, second) },
    { name: second, extra: extraWords(second, first) }
  ].filter(({ extra }) => extra.length > 0)
  const [side, otherSide] = sides
  if (!side) return 'same'
  // A value of a matrix, or a number, may be any setting.
  if (sides.some(({ name, extra }) => extra.some(word => name.values.has(word) || /\d/.test(word)))) return undefined
  const gainedCaller = !otherSide && side.name.title.size > 0 && side.extra.every(word => !side.name.title.has(word))
  if (gainedCaller) return 'same'
  return inOtherWorkflow ? 'possible' : undefined
}
