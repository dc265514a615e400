import { groupBy, memoize, unique } from '../model/collections.ts'
import type { History } from '../model/history.ts'
import { count } from '../text/phrases.ts'
import { inert } from '../text/plain-text.ts'
import type { Finding, Report, Subject } from '../model/report.ts'

/** How tests and jobs are named on screen. A shortened name keeps the part that tells it from the others. */

/** The characters that are kept on each side of a difference, even if the result is then too long. */
const LEAST_CONTEXT = 4

/** A name on a single line. Runs of spaces are kept, since they can be all that tells two tests apart. */
export const exactName = (name: string): string => inert(name.replace(/[^\S ]/g, ' ').trim())

function firstDifference(name: string, other: string): number {
  let index = 0
  while (index < name.length && name[index] === other[index]) index++
  return index
}

/** Cuts a name to about `maxChars`. It keeps the start, the end, and each place where it departs from another name. */
export function shorten(name: string, others: readonly string[], maxChars: number): string {
  if (name.length <= maxChars) return name
  const differences = others.map(other => firstDifference(name, other))
  const places = unique([0, ...differences, name.length]).sort((a, b) => a - b)
  const stretches = places.slice(1).map((end, index) => name.slice(places[index], end))
  const cut = (context: number): string =>
    stretches
      .map(text => (text.length > 2 * context + 1 ? `${text.slice(0, context)}…${text.slice(-context)}` : text))
      .join('')
  let context = Math.max(LEAST_CONTEXT, Math.floor(maxChars / 2))
  while (context > LEAST_CONTEXT && cut(context).length > maxChars) context--
  return cut(context)
}

export type JobNamer = (job: string) => string

const partsOf = (job: string): string[] => job.split(' / ')

/** Of a nested name such as `Linux::release / Test / Test io (shard 1/4)`, keeps the platform and the last part. */
function outerParts(job: string): string {
  const parts = partsOf(job)
  return parts.length > 2 ? `${parts[0]?.replace(/::.*/, '')} / ${parts.at(-1)}` : job
}

/** Names for jobs whose outer parts are equal: these also keep every part that not all of them have. */
function distinguish(jobs: string[]): [job: string, name: string][] {
  const uses = groupBy(
    jobs.flatMap(job => unique(partsOf(job))),
    part => part
  )
  const names = jobs.map(job =>
    partsOf(job)
      .filter(
        (part, index, parts) => index === 0 || index === parts.length - 1 || uses.get(part)?.length !== jobs.length
      )
      .join(' / ')
  )
  const distinct = unique(names).length === jobs.length
  return jobs.map((job, index) => [job, distinct ? (names[index] ?? job) : job])
}

/** Gives each of the jobs a short name that none of the others has. */
export function jobNamer(jobs: Iterable<string>): JobNamer {
  const alike = [...groupBy(unique(jobs), outerParts).values()].filter(group => group.length > 1)
  const names = new Map(alike.flatMap(distinguish))
  return job => names.get(job) ?? outerParts(job)
}

export const jobNamerOf = memoize(({ executions, findings }: Report): JobNamer => {
  const jobs = new Set(executions.map(({ job }) => job))
  for (const { subjects } of findings) for (const { job } of subjects) jobs.add(job)
  return jobNamer(jobs)
})

export const jobNamerOfHistory = ({ flakes, families, breakages, creeping }: History): JobNamer =>
  jobNamer([...[...flakes, ...families, ...breakages].flatMap(({ lanes }) => lanes), ...creeping.map(({ job }) => job)])

/** The test's name, or the job's for a finding about a whole job. */
export const nameOf = ({ test, job }: Subject, report: Report): string => exactName(test ?? jobNamerOf(report)(job))

/** The job that a test ran in. Local files have a single job, which needs no mention. */
export const jobOf = ({ test, job }: Subject, report: Report): string | undefined =>
  test !== null && report.run.id > 0 ? jobNamerOf(report)(job) : undefined

/** What follows the first name in a finding's title: ` and 2 other tests`, ` and 1 other job`, or nothing. */
export function othersOf({ subjects }: Pick<Finding, 'subjects'>): string {
  const tests = new Set(subjects.map(({ test }) => test))
  if (subjects.length < 2) return ''
  if (tests.size === 1) return ` and ${count(subjects.length - 1, 'other job')}`
  return tests.has(null) ? ` and ${count(subjects.length - 1, 'other')}` : ` and ${count(tests.size - 1, 'other test')}`
}
