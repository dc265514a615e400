import * as core from '@actions/core'
import { Gaps } from '../collect/gaps.ts'
import { makeHistory } from '../history-pipeline.ts'
import { loadConfig, today } from '../pipeline.ts'
import type { Uploader } from '../github/publish/upload.ts'
import { renderHistoryTerminal } from '../render/history-terminal.ts'
import { renderHistorySummary } from '../render/markdown/history.ts'
import { oneLine } from '../text/plain-text.ts'
import { painter } from '../render/terminal-text.ts'
import type { ActionSettings } from './settings.ts'
import { openBranch } from '../collect/sources/branch.ts'
import { readQuarantineFiles } from '../collect/files/quarantine-files.ts'
import { uploadHistory } from './artifacts.ts'
import { addToSummary, writeReportFile } from './outputs.ts'
import { configOptions, type Connect } from './triage.ts'

/** Sums up the recent runs of the default branch in the job summary and the report file. */
export async function runHistory(
  settings: ActionSettings,
  connect: Connect,
  uploader: Uploader | undefined
): Promise<void> {
  const { scope, historyRuns: most, historyPulls: pulls } = settings
  const quarantined = await readQuarantineFiles(settings.quarantine, settings.here.workspace)
  const options = configOptions(settings)
  const [repository, workflows] = [await connect(), scope.baselineWorkflows]
  const { source, runs } = await openBranch(repository, { workflows, most, pulls }, options)
  const gaps = new Gaps()
  const config = await loadConfig({ path: options.configPath, read: () => source.config() }, gaps)
  const history = await makeHistory(
    { source, config, gaps },
    {
      ...{ runs, scope, quarantined, date: today(), repository, workflows },
      configPath: options.configPath,
      tickets: settings.tickets ? 'write' : 'off'
    }
  )

  core.info(renderHistoryTerminal(history, painter(!process.env.NO_COLOR)))
  addToSummary(renderHistorySummary(history))
  writeReportFile(settings.reportFile, history)
  const problems = uploader ? await uploadHistory(history, settings, uploader) : []
  for (const problem of problems) core.warning(oneLine(problem))
}
