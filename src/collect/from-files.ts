import { basename } from 'node:path'
import { buildLocalExecution } from '../evidence/local-execution.ts'
import type { Config } from '../model/config.ts'
import type { Evidence, Execution } from '../model/execution.ts'
import type { Target } from '../model/run.ts'
import type { LocalFile } from '../sources/local-files.ts'
import type { Gaps } from './gaps.ts'
import { readLocalFiles } from './file-queue.ts'

export const localRun = (id = 0): Target => ({
  ...{ id, repository: '', workflowId: 0, workflowName: '', url: '', sha: '', branch: '', event: '', attempt: 1 },
  ...{ status: 'completed', conclusion: null, createdAt: 0, headRepository: '', baseBranch: '', defaultBranch: '' }
})

/** Reads files as one execution of a job; `lone` if there is no other to compare it with. */
export async function readExecution(
  files: LocalFile[],
  job: { id: number; name: string; attempt: number },
  config: Config,
  gaps: Gaps,
  lone = false
): Promise<Execution> {
  const read = await readLocalFiles(files, config, lone)
  const readings = {
    logs: read.flatMap(reading => reading.logs),
    reports: read.flatMap(reading => reading.reports),
    lostReports: read.some(reading => reading.lostReports)
  }
  const { execution, gaps: logGaps } = buildLocalExecution(job, readings, config.hostPatterns)
  for (const { what, why } of [...read.flatMap(reading => reading.gaps), ...logGaps]) gaps.add(what, why)
  if (execution.sessions.length === 0 && !execution.logRead && !execution.incomplete)
    gaps.add(
      files.length === 1 ? basename(files[0]?.path ?? '') : `the files of attempt ${job.attempt}`,
      'no test report or log is among them'
    )
  return execution
}

export interface LocalInput {
  job: string
  /** The files of each attempt, oldest first. */
  attempts: LocalFile[][]
  /** The files of each base run, oldest first. */
  base: LocalFile[][]
  run?: Target
}

export async function collectFiles(
  { job: name, attempts, base, run }: LocalInput,
  config: Config,
  gaps: Gaps
): Promise<Evidence> {
  const executions: Execution[] = []
  const baseRuns: Evidence['base'] = []
  const first = run?.attempt ?? 1
  for (const [index, files] of attempts.entries())
    executions.push(
      await readExecution(
        files,
        { id: index + 1, name, attempt: first + index },
        config,
        gaps,
        attempts.length + base.length === 1
      )
    )
  for (const [index, files] of base.entries())
    baseRuns.unshift({
      run: localRun(index + 1),
      executions: [await readExecution(files, { id: -index - 1, name, attempt: 1 }, config, gaps)]
    })
  const target = run ?? { ...localRun(), attempt: attempts.length }
  return { run: target, executions, base: baseRuns, baselineRuns: base.length, gaps: gaps.list(), skippedArtifacts: [] }
}
