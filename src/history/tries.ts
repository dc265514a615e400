import type { Execution } from '../model/execution.ts'
import type { Try } from '../model/tests.ts'

/** A failure outweighs any number of passes. */
const weightOf = ({ status }: Try): number => (status === 'failed' ? 2 ** 24 : 1)

/** Each try once. Where a log and a report tell of one test, the one with more failures, then more tries, is believed. */
export function triesOnce({ tries }: Execution): Try[] {
  const origin = tries[0]?.batch.origin
  if (tries.every(one => one.batch.origin === origin)) return tries
  const lead = new Map<string, number>()
  for (const one of tries)
    lead.set(one.key, (lead.get(one.key) ?? 0) + weightOf(one) * (one.batch.origin === 'log' ? 1 : -1))
  return tries.filter(one => one.batch.origin === ((lead.get(one.key) ?? 0) >= 0 ? 'log' : 'report'))
}

/** Tells a ctest entry whose cases speak for it, which is no test of its own unless it failed apart from them. */
export function holderTest({ batches }: Execution): (one: Try) => boolean {
  const entries = new Set(batches.map(batch => batch.entry))
  return ({ key, batch, failure }) => batch.harness === 'ctest' && !failure && entries.has(key)
}
