import pRetry from 'p-retry'
import { Unreadable } from '../model/errors.ts'

/**
 * A write whose answer was lost may have landed. So a failed write is never sent again blindly: `bringUpToDate` starts
 * over, reads what is there, and writes only what is missing.
 */
export const sync = <T>(bringUpToDate: () => Promise<T>): Promise<T> =>
  pRetry(bringUpToDate, { retries: 2, minTimeout: 500, shouldRetry: ({ error }) => !(error instanceof Unreadable) })
