import { shellLine } from '../../judge/advice/shell-line.ts'
import { groupBy } from '../../model/collections.ts'
import type { KnownIssue } from '../../model/config.ts'
import type { History } from '../../model/history.ts'
import type { Lift } from '../../model/tickets.ts'

/** The tickets whose known issues can all go, since `--lift` removes them together. `path` is the config file's. */
export function liftsOf(
  { date, quarantines }: History,
  knownIssues: KnownIssue[],
  closed: ReadonlySet<string>,
  path: string
): Lift[] {
  return [...groupBy(knownIssues, ({ ticket }) => ticket)].flatMap(([ticket, entries]) => {
    const judged = quarantines.filter(({ kind, source }) => kind === 'known-issue' && source === ticket)
    const reasons = {
      released: judged.length > 0 && judged.every(({ state }) => state === 'release'),
      closed: closed.has(ticket),
      expired: entries.every(({ expiry }) => expiry < date)
    }
    const why = (['released', 'closed', 'expired'] as const).find(reason => reasons[reason])
    const command = shellLine({ words: ['flake-triage', 'quarantine', '--file', path, '--lift', ticket, '--write'] })
    return why && command ? [{ ticket, why, command }] : []
  })
}
