import { closeSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs'
import { basename } from 'node:path'
import { buildLocalExecution, type LocalReadings } from '../evidence/local-execution.ts'
import { readLog } from '../logs/read-log.ts'
import type { Config } from '../model/config.ts'
import { Unreadable } from '../model/errors.ts'
import type { Evidence, Execution } from '../model/execution.ts'
import { LIMITS, mebibytes } from '../model/limits.ts'
import type { Target } from '../model/run.ts'
import { looksLikeXml } from '../reports/read-report.ts'
import type { LocalFile } from '../sources/local-files.ts'
import type { Gaps } from './gaps.ts'
import { addPackedReports, addReport, isZip } from './report-files.ts'

const CHUNK_BYTES = 64 * 1024

export const localRun = (id = 0): Target => ({
  ...{ id, repository: '', workflowId: 0, workflowName: '', url: '', sha: '', branch: '', event: '', attempt: 1 },
  ...{ status: 'completed', conclusion: null, createdAt: 0, headRepository: '', baseBranch: '', defaultBranch: '' }
})

/** A file's content, not its name, tells a report from a log. */
async function addFile(
  into: LocalReadings,
  { path, name, named }: LocalFile,
  config: Config,
  gaps: Gaps
): Promise<true> {
  const file = openSync(path, 'r')
  try {
    const stats = fstatSync(file)
    // Waiting for each chunk in the event loop would cost more than reading it.
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES)
    const next = (): Buffer => buffer.subarray(0, readSync(file, buffer))
    const first = next()
    const head = first.subarray(0, 1024)
    const kind = isZip(head) ? 'zip' : looksLikeXml(head) || /\.xml$/i.test(path) ? 'report' : 'log'
    const most = { zip: LIMITS.artifactBytes, report: LIMITS.xmlBytes, log: LIMITS.logBytes }[kind]
    if (stats.size > most) throw new Unreadable(`it is larger than the limit of ${mebibytes(most)}`)
    if (head[0] === 0x1f && head[1] === 0x8b) throw new Unreadable('it is compressed with gzip; unpack it first')
    // A pipe cannot be read from its start again.
    const whole = (): Buffer => (stats.isFile() ? readFileSync(path) : Buffer.concat([first, readFileSync(file)]))
    function* chunks(): Iterable<Uint8Array> {
      for (let chunk = first; chunk.length > 0; chunk = next()) yield chunk
    }
    if (kind === 'zip') await addPackedReports(into, whole(), name, path, gaps)
    else if (kind === 'report') await addReport(into, whole, name, path, gaps)
    else into.logs.push({ path, named, log: await readLog(chunks(), config) })
    return true
  } finally {
    closeSync(file)
  }
}

/** Reads files as one execution of a job. */
export async function readExecution(
  files: LocalFile[],
  job: { id: number; name: string; attempt: number },
  config: Config,
  gaps: Gaps
): Promise<Execution> {
  const readings: LocalReadings = { logs: [], reports: [], lostReports: false }
  for (const file of files)
    if (!(await gaps.around(file.path, () => addFile(readings, file, config, gaps)))) readings.lostReports = true
  const { execution, gaps: own } = buildLocalExecution(job, readings, config.hostPatterns)
  for (const { what, why } of own) gaps.add(what, why)
  if (execution.batches.length === 0 && !execution.logRead && !execution.incomplete)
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
    executions.push(await readExecution(files, { id: index + 1, name, attempt: first + index }, config, gaps))
  for (const [index, files] of base.entries())
    baseRuns.unshift({
      run: localRun(index + 1),
      executions: [await readExecution(files, { id: -index - 1, name, attempt: 1 }, config, gaps)]
    })
  const target = run ?? { ...localRun(), attempt: attempts.length }
  return { run: target, executions, base: baseRuns, baselineRuns: base.length, gaps: gaps.list(), skippedArtifacts: [] }
}
