import pRetry from 'p-retry'
import { Unreadable } from '../../text/errors.ts'

/**
 * A write whose answer was lost may have landed. So a failed write is never sent again blindly: `bringUpToDate` starts
 * over, reads what is there, and writes only what is missing.
 */
export const sync = <T>(bringUpToDate: (attempt: number) => Promise<T>): Promise<T> =>
  pRetry(bringUpToDate, { retries: 2, minTimeout: 500, shouldRetry: ({ error }) => !(error instanceof Unreadable) })

/**
 * A further round is needed only if another triage writes at the same moment, and that triage checks its own write too.
 */
const MOST_ROUNDS = 4

/**
 * GitHub has no conditional writes, so two triages can each write without having seen the other. Each therefore looks
 * again after it has written, until `mend` finds nothing to change.
 */
export async function settle(mend: () => Promise<'settled' | 'changed'>): Promise<void> {
  for (let round = 0; round < MOST_ROUNDS; round++) if ((await sync(mend)) === 'settled') return
}
