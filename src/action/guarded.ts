import { hasStatus, safeMessage } from '../github/failures.ts'
import { quote } from '../text/phrases.ts'

/** Publishes one thing. If that fails, it returns a sentence that says so, with `advice` if it was forbidden. */
export async function guarded(what: string, work: () => Promise<string[] | void>, advice = ''): Promise<string[]> {
  try {
    return (await work()) ?? []
  } catch (error) {
    return [`${what} could not be published (${quote(safeMessage(error))}).${hasStatus(error, 403) ? advice : ''}`]
  }
}
