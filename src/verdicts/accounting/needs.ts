import { declaredNameOf } from '../../evidence/jobs.ts'
import { memoize, unique } from '../../model/collections.ts'
import type { Evidence } from '../../model/execution.ts'

/** `needs` gives results by a job's id in the workflow file, and GitHub lists jobs only by name. This pairs them up. */

type Needs = NonNullable<Evidence['needs']>

/** A shorter word of an id must be a whole word of the name, and a longer one may be its start. */
const SHORTEST_STEM = 3

const wordsOf = (name: string): string[] => name.toLowerCase().match(/[\p{L}\d]+/gu) ?? []
const plain = (name: string): string => wordsOf(name).join('')
const declaredName = (job: string): string => plain(declaredNameOf(job))

const failedIds = (needs: Needs): string[] =>
  Object.keys(needs).filter(id => needs[id] === 'failure' || needs[id] === 'cancelled')

/** The longest id whose words are all in the job's name, as `test` is in `Unit tests`. Undefined if two fit as well. */
function idInName(job: string, ids: string[]): string | undefined {
  const inName = (stem: string): boolean =>
    wordsOf(job).some(word => (stem.length < SHORTEST_STEM ? word === stem : word.startsWith(stem)))
  const fitting = ids.filter(id => wordsOf(id).every(inName))
  const longest = Math.max(...fitting.map(id => wordsOf(id).length))
  const [best, another] = fitting.filter(id => wordsOf(id).length === longest)
  return another === undefined ? best : undefined
}

/** The id of each red job, where its name shows it. */
const idsOfRedJobs = memoize(({ needs = {}, redJobs = [], executions }: Evidence): Map<string, string | undefined> => {
  const ids = Object.keys(needs).filter(id => needs[id] !== 'skipped')
  const failed = failedIds(needs)
  const exactId = (job: string): string | undefined =>
    ids.find(id => plain(id) === plain(job)) ?? ids.find(id => plain(id) === declaredName(job))
  const allJobs = unique([...executions.map(({ job }) => job), ...redJobs])
  // A mere likeness to an id that succeeded would clear the job, so no other job may be the one with that id.
  const isOnlyCandidate = (job: string, id: string): boolean =>
    allJobs.every(
      other => declaredName(other) === declaredName(job) || (exactId(other) ?? idInName(other, ids) ?? id) !== id
    )

  function idOf(job: string): string | undefined {
    const exact = exactId(job)
    if (exact !== undefined) {
      // `test (e2e)` may be the name of the job `e2e`, and no part of the matrix of `test`.
      const isSettled = failed.includes(exact) || plain(exact) === plain(job)
      return isSettled ? exact : (idInName(job, failed) ?? exact)
    }
    const alike = idInName(job, ids)
    return alike !== undefined && (failed.includes(alike) || isOnlyCandidate(job, alike)) ? alike : undefined
  }
  return new Map(redJobs.map(job => [job, idOf(job)]))
})

/** The ids that failed or were cancelled, and that no red job's name shows. */
function unmatchedFailures(evidence: Evidence): string[] {
  const matched = new Set(idsOfRedJobs(evidence).values())
  return failedIds(evidence.needs ?? {}).filter(id => !matched.has(id))
}

/**
 * The ids of the needed jobs that failed or were cancelled and have no red job to show for it. An id that matches no
 * name takes a red job that no other id has. The jobs of one matrix or called workflow stand for one id only.
 */
export function unlistedFailures(evidence: Evidence): string[] {
  const spare = [...idsOfRedJobs(evidence)].flatMap(([job, id]) => (id === undefined ? declaredName(job) : []))
  return unmatchedFailures(evidence).slice(unique(spare).length)
}

/** Whether a red job is allowed to fail: GitHub calls the run green all the same, or `needs` calls the job a success. */
export function mayFail(job: string, evidence: Evidence): boolean {
  const { run, needs = {} } = evidence
  if (run.status === 'completed' && run.conclusion === 'success') return true
  const id = idsOfRedJobs(evidence).get(job)
  // While a failed id has no job, this job could be that one under a misleading name.
  return id !== undefined && needs[id] === 'success' && unmatchedFailures(evidence).length === 0
}
