import { WANTS } from '../../judge/wants/index.ts'
import type { ChooseLogs } from '../../judge/wants/wants.ts'
import type { Execution } from '../../model/execution.ts'
import { readAffordable, unreadLogs, type OptionalLog } from '../runs/optional-logs.ts'
import type { Comparison } from './comparison.ts'

/** Asks the rules which further logs they want, and reads those as far as the budget goes. */

const FOLLOW_UP_ROUNDS = 3

/** The logs that are not read yet of some executions, which may be the run's or any listed base run's. */
export function logsOf({ target, base }: Comparison, executions: Execution[]): OptionalLog[] {
  const readers = [target.reader, ...base.listed().map(({ reader }) => reader)]
  return executions.flatMap(execution => readers.flatMap(reader => unreadLogs(reader, [execution])))
}

function logsChosenBy(choose: ChooseLogs, comparison: Comparison, executions: Execution[]): OptionalLog[] {
  const { target, base, baseAsListed, failing, config } = comparison
  const runs = { recent: base.recent, compared: base.compared(), listed: base.listed() }
  const chosen = choose({
    ...{ executions, failing, baseAsListed, config },
    skippedJobs: target.reader.skippedJobs(),
    base: base.evidence().base,
    baseRuns: which => runs[which].map(baseRun => baseRun.evidence()),
    needsDownload: execution => logsOf(comparison, [execution]).length > 0
  })
  return logsOf(comparison, chosen)
}

/** Reads the logs to compare with, and the run's remaining artifacts. */
export async function readLogsAndArtifacts(comparison: Comparison): Promise<void> {
  const { reader, artifacts } = comparison.target
  const logs = logsChosenBy(WANTS.logs, comparison, comparison.executions)
  await Promise.all([reader.readArtifacts(artifacts.chosen), readAffordable(comparison, logs)])
  await reader.traceUploads()
}

export async function readFollowUpLogs(comparison: Comparison): Promise<void> {
  for (let round = 0; round < FOLLOW_UP_ROUNDS; round++) {
    const logs = logsChosenBy(WANTS.followUpLogs, comparison, comparison.target.relevant())
    if ((await readAffordable(comparison, logs)) === 0) return
  }
}

export async function readLastLogs(comparison: Comparison): Promise<void> {
  await readAffordable(comparison, logsChosenBy(WANTS.lastLogs, comparison, comparison.target.relevant()))
}
