import { basename } from 'node:path'
import { inSameVariant } from '../../judge/compare/lanes/variant.ts'
import { buildLocalExecution } from '../executions/local-execution.ts'
import { unique } from '../../model/collections.ts'
import type { Config } from '../../model/config.ts'
import type { Evidence, Execution } from '../../model/execution.ts'
import type { Job, Target } from '../../model/run.ts'
import type { LocalFile } from './local-files.ts'
import { readLocalFiles } from './file-queue.ts'
import type { Gaps } from '../gaps.ts'
import { jobsAmong, type LocalJob } from './local-jobs.ts'
import { countOrUnpackPasses } from './lone-log.ts'

export const localRun = (id = 0): Target => ({
  ...{ id, repository: '', workflowId: 0, workflowName: '', url: '', sha: '', branch: '', event: '', attempt: 1 },
  ...{ status: 'completed', conclusion: null, createdAt: 0, headRepository: '', baseBranch: '', defaultBranch: '' }
})

const isEmpty = ({ logs, reports, lostReports }: LocalJob): boolean =>
  logs.length === 0 && reports.length === 0 && !lostReports

/** Reads the files of one attempt. `lone` says that there is no other attempt or base run to compare it with. */
async function readJobs(
  files: LocalFile[],
  attempt: number,
  config: Config,
  gaps: Gaps,
  lone = false
): Promise<LocalJob[]> {
  const packsPasses = lone && files.length === 1 && config.knownIssues.length === 0
  const readings = await readLocalFiles(files, { ...config, packsPasses }, lone)
  if (packsPasses) readings.forEach(countOrUnpackPasses)
  for (const { what, why } of readings.flatMap(reading => reading.gaps)) gaps.add(what, why)
  const jobs = jobsAmong({
    logs: readings.flatMap(reading => reading.logs),
    reports: readings.flatMap(reading => reading.reports),
    lostReports: readings.some(reading => reading.lostReports)
  })
  const what = files.length === 1 ? basename(files[0]?.path ?? '') : `the files of attempt ${attempt}`
  if (jobs.every(isEmpty)) gaps.add(what, 'no test report or log is among them')
  return jobs
}

function toExecution(
  job: LocalJob,
  record: Pick<Job, 'id' | 'name' | 'attempt'>,
  config: Config,
  gaps: Gaps
): Execution {
  const built = buildLocalExecution(record, job, config.hostPatterns)
  for (const { what, why } of built.gaps) gaps.add(what, why)
  return built.execution
}

/** Reads the files of one run. It has one execution, unless its logs are those of several jobs. */
export async function readExecutions(
  files: LocalFile[],
  { id, name, attempt }: Pick<Job, 'id' | 'name' | 'attempt'>,
  config: Config,
  gaps: Gaps
): Promise<Execution[]> {
  const jobs = await readJobs(files, attempt, config, gaps)
  return jobs.map((job, index) => toExecution(job, { id: id + index, name: job.job ?? name, attempt }, config, gaps))
}

export interface LocalInput {
  /** The name of a job that its files do not name. */
  job: string
  /** The files of each attempt, oldest first. */
  attempts: LocalFile[][]
  /** The files of each base run, oldest first. */
  base: LocalFile[][]
  run?: Target
  /** Whether the caller needs the names of the tests that passed, and not only the report. */
  namesPasses?: boolean
}

export async function collectFiles(input: LocalInput, config: Config, gaps: Gaps): Promise<Evidence> {
  const { attempts, base, run = { ...localRun(), attempt: attempts.length } } = input
  const firstAttempt = input.run?.attempt ?? 1
  const lone = attempts.length + base.length === 1 && !input.namesPasses
  const attemptJobs: LocalJob[][] = []
  const baseJobs: LocalJob[][] = []
  for (const [index, files] of attempts.entries())
    attemptJobs.push(await readJobs(files, firstAttempt + index, config, gaps, lone))
  for (const files of base) baseJobs.push(await readJobs(files, 1, config, gaps))

  // If only one job is named anywhere, the files that name none are taken to be of that job.
  const names = unique([...attemptJobs, ...baseJobs].flat().flatMap(({ job }) => job ?? []))
  const nameOf = ({ job }: LocalJob): string => job ?? (names.length === 1 ? names[0] : undefined) ?? input.job
  let [lastId, lastBaseId] = [0, 0]
  const executions = attemptJobs.flatMap((jobs, index) =>
    jobs.map(job => toExecution(job, { id: ++lastId, name: nameOf(job), attempt: firstAttempt + index }, config, gaps))
  )
  const baseRuns = baseJobs.map((jobs, index) => ({
    run: localRun(index + 1),
    executions: jobs.map(job => toExecution(job, { id: --lastBaseId, name: nameOf(job), attempt: 1 }, config, gaps))
  }))
  return {
    run,
    executions,
    base: baseRuns.reverse().map(baseRun => ({ ...baseRun, executions: inSameVariant(baseRun, { run, executions }) })),
    baselineRuns: base.length,
    gaps: gaps.list(),
    skippedArtifacts: []
  }
}
