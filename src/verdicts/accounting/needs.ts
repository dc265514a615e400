import type { Evidence } from '../../model/execution.ts'

const plain = (name: string): string => name.toLowerCase().replace(/[^a-z\d]+/g, '')

/** A job's name without its matrix values, and without the jobs of a workflow that it calls. */
const declaredName = (job: string): string => plain(job.split(/ \/ | \(/)[0] ?? job)

/**
 * The ids of the needed jobs that failed or were cancelled and have no red job to show for it. `needs` holds ids and
 * GitHub lists only names, so an id that matches no name takes any red job that no other id has.
 */
export function unlistedFailures({ needs = {}, redJobs = [] }: Evidence): string[] {
  const failed = Object.keys(needs).filter(id => needs[id] === 'failure' || needs[id] === 'cancelled')
  const ids = new Set(Object.keys(needs).map(plain))
  const spare = new Set(redJobs.filter(job => !ids.has(declaredName(job)))).size
  return failed.filter(id => !redJobs.some(job => declaredName(job) === plain(id))).slice(spare)
}

/** Whether a red job is allowed to fail: GitHub calls the run green all the same, or `needs` calls the job a success. */
export function mayFail(job: string, { run, needs = {} }: Evidence): boolean {
  if (run.status === 'completed' && run.conclusion === 'success') return true
  const results = Object.values(needs)
  return (
    results.every(result => result === 'success' || result === 'skipped') &&
    Object.keys(needs).some(id => plain(id) === declaredName(job) && needs[id] === 'success')
  )
}
