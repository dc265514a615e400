import { localRun } from './collect/files/from-files.ts'
import { Gaps } from './collect/gaps.ts'
import { excuseKnown } from './live/excuse-known.ts'
import { scriptOf } from './live/shell.ts'
import type { Supervisor } from './live/supervisor.ts'
import { Transcript } from './live/transcript.ts'
import { DEFAULT_CONFIG } from './model/config.ts'
import { causeOf, messageOf } from './text/errors.ts'
import type { Report } from './model/report.ts'
import type { TestSession } from './model/tests.ts'
import { loadConfig, today, type ConfigFile } from './pipeline.ts'
import { renderJson } from './render/json.ts'
import { replaceFile } from './collect/files/replace-file.ts'
import { judge } from './judge/judge.ts'

const NO_JOB_NAME =
  "The job's name is not known, so no known issue with a lane applies. The command takes it from --job, and the action needs the permission actions: read."

export interface TriageOptions {
  /** Empty if no report is wanted. */
  reportPath: string
  excusesKnown: boolean
  configFile: ConfigFile
  /** Finds the name of the job that the command runs in. It is asked only if a known issue names a lane. */
  jobName?: () => Promise<string | undefined>
}

/**
 * Starts reading a command's output for the triage that `run` makes of it. Returns the function that ends the triage
 * and gives the exit code. Trouble with the triage is told, and never keeps the command from running.
 */
export async function startTriage(
  argv: string[],
  { reportPath, excusesKnown, configFile, jobName }: TriageOptions,
  supervisor: Supervisor
): Promise<(exitCode: number) => Promise<number>> {
  const { log } = supervisor
  const gaps = new Gaps()
  const config = await loadConfig(configFile, gaps).catch((error: unknown) => {
    log.aside(`The command is judged without the config file. ${messageOf(error)}`)
    gaps.add(`the config file ${configFile.path}`, messageOf(error))
    return DEFAULT_CONFIG
  })
  const needsJob = config.knownIssues.some(({ lane }) => lane !== undefined)
  const job = needsJob ? await jobName?.().catch(() => undefined) : undefined
  const transcript = new Transcript(scriptOf(argv), config, job)
  log.transcript = transcript

  const triageOf = (exitCode: number): { report: Report; sessions: TestSession[] } => {
    log.transcript = undefined
    const read = transcript.end(exitCode, supervisor.cancel.aborted)
    const evidence = { run: localRun(), executions: [read.execution], base: [], baselineRuns: 0, skippedArtifacts: [] }
    const report = judge({ ...evidence, gaps: [...gaps.list(), ...read.gaps] }, config, today())
    return { report, sessions: read.execution.sessions }
  }
  return async exitCode => {
    const triage = await supervisor.attempt(() => triageOf(exitCode))
    if (!triage) return exitCode
    const { report, sessions } = triage
    try {
      if (reportPath) replaceFile(reportPath, [renderJson(report)])
    } catch (error) {
      log.aside(`The report ${reportPath} could not be written: ${causeOf(error)}.`)
    }
    if (!excusesKnown || exitCode === 0) return exitCode
    if (excuseKnown(report, sessions, supervisor)) return 0
    if (needsJob && job === undefined) log.aside(NO_JOB_NAME)
    return exitCode
  }
}
