import { matchesJob } from '../../judge/facts/known-issues.ts'
import { WANTS } from '../../judge/wants/index.ts'
import type { Execution } from '../../model/execution.ts'
import { isoDay } from '../../text/phrases.ts'
import { compareWithBase } from '../base/compare-with-base.ts'
import { readAffordable, unreadLogs } from '../runs/optional-logs.ts'
import type { Comparison } from './comparison.ts'

const OPTION = 'excuse-known'

async function showsOption({ source }: Comparison, executions: Execution[]): Promise<boolean> {
  if (executions.some(({ steps }) => steps.some(({ name }) => name.includes(OPTION)))) return true
  const { target: run } = source
  const workflow = run.workflowFile && source.file(run, `.github/workflows/${run.workflowFile}`).catch(() => undefined)
  return (await workflow)?.includes(OPTION) === true
}

/**
 * `run --excuse-known` leaves a job green, so its known failures are listed only if green jobs are read. Those in the lane
 * of an entry always are. For an entry without a lane, all are if a step's name or the workflow file shows the option.
 */
export async function readExcusedJobs(comparison: Comparison): Promise<void> {
  const { config, source, target, base } = comparison
  const issues = config.knownIssues.filter(({ expiry }) => expiry >= isoDay(source.target.createdAt))
  if (issues.length === 0) return
  const unread = target.relevant().filter(execution => execution.green && target.reader.needsDownload(execution))
  const inLanes = unread.filter(job => issues.some(issue => issue.lane !== undefined && matchesJob(issue, job)))
  const mayBeAnywhere =
    unread.length > inLanes.length &&
    issues.some(({ lane }) => lane === undefined) &&
    (await showsOption(comparison, unread))
  const logs = unreadLogs(target.reader, mayBeAnywhere ? unread : inLanes)
  if ((await readAffordable(comparison, logs)) === 0) return
  const read = target.relevant().filter(execution => logs.some(({ id }) => id === execution.id))
  await compareWithBase(comparison, base, read.filter(WANTS.base))
}
