import { groupBy } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import type { RunReader } from './run-reader.ts'
import type { Collector } from '../collector.ts'

/** A job's log that is good to have. Leaving it unread for want of requests is no gap. */
export interface OptionalLog {
  id: number
  reader: RunReader
}

/** The logs of those executions that belong to the reader's run and are not read yet. */
export const unreadLogs = (reader: RunReader, executions: Execution[]): OptionalLog[] =>
  executions.filter(execution => reader.needsDownload(execution)).map(({ id }) => ({ id, reader }))

export const canAffordAll = ({ source }: Collector, logs: OptionalLog[]): boolean =>
  source.affordable(logs).length === logs.length

/** Reads as many of the logs as the budget allows, from the first on. Returns how many that was. */
export async function readAffordable({ source }: Collector, logs: OptionalLog[]): Promise<number> {
  const affordable = source.affordable(logs)
  await Promise.all([...groupBy(affordable, ({ reader }) => reader)].map(([reader, ofRun]) => reader.readLogs(ofRun)))
  return affordable.length
}
