import { groupBy, unique } from '../../../../model/collections.ts'
import type { Execution } from '../../../../model/execution.ts'
import type { Logs } from '../../../../model/quarantine-list.ts'
import { list, quote } from '../../../../text/phrases.ts'
import { DRIVER, loggedJobOf, type LoggedEntry, type LoggedJob } from './logged-jobs.ts'

const gotToItsEnd = ({ execution: { sessions } }: LoggedJob): boolean =>
  sessions.every(({ harness, finished, unrun }) => harness !== 'ctest' || (finished && unrun === 0))

/** Whether these logs show all the entries of a job's shards. ctest runs every entry on a shard that is dealt none. */
function showAllEntries(jobs: LoggedJob[], shardCount: number): boolean {
  // A digest does not keep the shard, but the job of the same name in the run tells it.
  const shardOf = ({ selection, job }: Execution): number | undefined =>
    (selection ?? jobs.find(({ execution }) => execution.job === job)?.execution.selection)?.entryShard?.index
  const shards = groupBy(jobs.filter(gotToItsEnd), ({ execution }) => shardOf(execution))
  if (shardCount === 1) return shards.size > 0
  shards.delete(undefined)
  const names = [...shards.values()].flatMap(([{ entries }]) => unique(entries.flatMap(({ name }) => name ?? [])))
  return shards.size >= shardCount || unique(names).length < names.length
}

/**
 * Why a family must not get a label of its own, as far as the logs show. The runner then runs only the entries that have
 * the label, and they start the test program itself. `isOfFile` tells the entries that would get the label.
 */
export function objectionToNewLabel(
  entry: LoggedEntry,
  job: LoggedJob,
  logs: Logs,
  isOfFile: (other: LoggedEntry) => boolean
): string | undefined {
  if (entry.name === undefined) return 'the log does not show the ctest entries that a new GPU key would replace'
  if (entry.hasDriver) return DRIVER
  const inLane = (executions: Execution[]): LoggedJob[] =>
    executions.filter(({ lane }) => lane === job.execution.lane).map(loggedJobOf)
  const foreignIn = ({ entries }: LoggedJob): string[] =>
    entries.flatMap(other => (other.name === undefined || isOfFile(other) ? [] : quote(other.name)))
  const shards = inLane(logs.executions).filter(({ gpu, entries }) => gpu === job.gpu && entries.length > 0)
  // A job that was stopped at a hang does not show its later entries, and the same job on the base does.
  const onBase = inLane(logs.base).filter(({ entries }) => entries.some(({ name }) => name === entry.name))
  const shardCount = job.execution.selection?.entryShard?.count ?? 1
  const witnesses = showAllEntries(shards, shardCount) ? shards : [...shards, ...onBase]
  const foreign = unique(witnesses.flatMap(foreignIn))
  if (foreign.length > 0)
    return `a new GPU key makes the runner drop the entries of other files, and ${list(foreign, 3)} may be from one`
  if (entry.hasDriver === undefined) return 'only a log of ctest -V shows what a new GPU key would replace'
  if (showAllEntries(witnesses, shardCount)) return undefined
  return shardCount > 1
    ? "the job's other shards may run entries that a new GPU key would drop; --logs all reads them"
    : 'ctest did not get to its end, so it may have further entries that a new GPU key would drop'
}
