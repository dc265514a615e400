import { localRun } from './collect/from-files.ts'
import { Gaps } from './collect/gaps.ts'
import { scriptOf } from './live/shell.ts'
import type { Supervisor } from './live/supervisor.ts'
import { Transcript } from './live/transcript.ts'
import { DEFAULT_CONFIG } from './model/config.ts'
import { causeOf, messageOf } from './model/errors.ts'
import { loadConfig, today, type ConfigFile } from './pipeline.ts'
import { renderJson } from './render/json.ts'
import { replaceFile } from './sources/replace-file.ts'
import { judge } from './verdicts/judge.ts'

/**
 * Starts reading a command's output for the report of `run`. Returns the function that writes the report. Trouble
 * with the report is told, and never keeps the command from running or changes its exit code.
 */
export async function startReport(
  path: string,
  argv: string[],
  configFile: ConfigFile,
  supervisor: Supervisor
): Promise<(exitCode: number) => void> {
  const { log } = supervisor
  const gaps = new Gaps()
  const config = await loadConfig(configFile, gaps).catch((error: unknown) => {
    log.aside(`The report does without the config file. ${messageOf(error)}`)
    gaps.add(`the config file ${configFile.path}`, messageOf(error))
    return DEFAULT_CONFIG
  })
  const transcript = new Transcript(scriptOf(argv), config)
  log.transcript = transcript
  return exitCode => {
    try {
      const read = transcript.end(exitCode, supervisor.cancel.aborted)
      const evidence = {
        run: localRun(),
        executions: [read.execution],
        base: [],
        baselineRuns: 0,
        skippedArtifacts: []
      }
      const report = judge({ ...evidence, gaps: [...gaps.list(), ...read.gaps] }, config, today())
      replaceFile(path, [renderJson(report)])
    } catch (error) {
      log.aside(`The report ${path} could not be written: ${causeOf(error)}.`)
    }
  }
}
