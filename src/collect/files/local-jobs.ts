import { isResult, type LocalLog, type LocalReadings } from '../executions/local-execution.ts'
import { groupBy } from '../../model/collections.ts'
import { redact } from '../../text/redact.ts'
import { archivedJobOf } from './local-names.ts'

/** The readings of one job. `job` is undefined if the files do not name it. */
export interface LocalJob extends LocalReadings {
  job: string | undefined
}

const withoutExtension = (name: string): string =>
  redact(name.replace(/^\//, '').replace(/(?:\.(?:log|txt))?(?:\.gz)?$/i, ''))

/** The job that a log names in its lines or, in a run's log archive, in its file name. */
const statedJobOf = ({ job, name, log }: LocalLog): string | undefined =>
  job ?? (log.shape === 'plain' ? undefined : archivedJobOf(name))

/** Groups logs by the name of their job, which is undefined for those that have none. */
function groupByJob(logs: LocalLog[]): Map<string | undefined, LocalLog[]> {
  // A runner writes one log for each job, so several whole ones are several jobs. Their files then name them.
  const areSeveralJobs = logs.filter(({ log }) => log.shape === 'whole').length > 1
  const byStatedJob = groupBy(logs, statedJobOf)
  return groupBy(logs, local => {
    const stated = statedJobOf(local)
    if (stated === undefined)
      return areSeveralJobs && local.log.shape !== 'plain' ? withoutExtension(local.name) : undefined
    return byStatedJob.get(stated)?.length === 1
      ? redact(stated)
      : `${redact(stated)} (${withoutExtension(local.name)})`
  })
}

/**
 * Splits what was read of one attempt into jobs. With a single job, the reports and the plain logs are that job's.
 * With several, nothing says whose they are, so they stand as a job of their own and clear no other job's failure.
 */
export function jobsAmong(readings: LocalReadings): LocalJob[] {
  const logs = readings.logs.filter(isResult)
  const byJob = groupByJob(logs)
  const names = [...byJob.keys()].filter(job => job !== undefined)
  if (names.length <= 1) return [{ ...readings, job: names[0], logs }]
  const jobs = names.map(job => ({ job, logs: byJob.get(job) ?? [], reports: [], lostReports: false }))
  const rest = { ...readings, job: undefined, logs: byJob.get(undefined) ?? [] }
  return rest.logs.length > 0 || rest.reports.length > 0 || rest.lostReports ? [...jobs, rest] : jobs
}
