import { isResult, type LocalLog, type LocalReadings } from '../evidence/local-execution.ts'
import { groupBy } from '../model/collections.ts'
import { redact } from '../model/secrets.ts'
import { archivedJobOf } from '../sources/local-names.ts'

/** The readings of one job. `job` is undefined if the files do not name it. */
export interface LocalJob extends LocalReadings {
  job: string | undefined
}

/** A runner writes one log for each job, so several whole ones are several jobs, which their files name. */
function namer(logs: LocalLog[]): (log: LocalLog) => string | undefined {
  const areSeveral = logs.filter(({ log }) => log.shape === 'whole').length > 1
  const archived = groupBy(logs, ({ name }) => archivedJobOf(name))
  return ({ job, name, log }) => {
    if (job !== undefined) return areSeveralFiles(logs, job) ? `${job} (${fileOf(name)})` : job
    if (log.shape === 'plain') return undefined
    const archivedJob = archivedJobOf(name)
    if (archivedJob && archived.get(archivedJob)?.length === 1) return redact(archivedJob)
    return areSeveral || archivedJob ? fileOf(name) : undefined
  }
}

const areSeveralFiles = (logs: LocalLog[], job: string): boolean => logs.filter(log => log.job === job).length > 1

const fileOf = (name: string): string => redact(name.replace(/^\//, '').replace(/(?:\.(?:log|txt))?(?:\.gz)?$/i, ''))

/**
 * Splits what was read of one attempt into jobs. With a single job, the reports and the plain logs are that job's.
 * With several, nothing says whose they are, so they stand as a job of their own and clear no other job's failure.
 */
export function jobsAmong(readings: LocalReadings): LocalJob[] {
  const logs = readings.logs.filter(isResult)
  const byJob = groupBy(logs, namer(logs))
  const names = [...byJob.keys()].filter(job => job !== undefined)
  if (names.length <= 1) return [{ ...readings, job: names[0], logs }]
  const jobs = names.map(job => ({ job, logs: byJob.get(job) ?? [], reports: [], lostReports: false }))
  const rest = { ...readings, job: undefined, logs: byJob.get(undefined) ?? [] }
  return rest.logs.length > 0 || rest.reports.length > 0 || rest.lostReports ? [...jobs, rest] : jobs
}
