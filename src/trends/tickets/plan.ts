import type { History, Trouble } from '../../model/history.ts'
import type { Standing, Ticket, TicketChange, Topic } from '../../model/tickets.ts'
import { familyOf, fits } from '../../text/names.ts'
import { isAbout } from '../../judge/origin/tickets.ts'

/** Decides which tickets to open, keep up to date, close and reopen. */

const MOST_NEW = 5
/** One failure may be anything. */
const FEWEST_FAILURES = 2

export interface Step {
  action: Exclude<TicketChange['action'], 'keep'>
  ticket?: Ticket
  /** Absent if the history no longer holds one of its failures. */
  trouble?: Trouble
}

const overlap = (a: Topic, b: Topic): boolean => a.of === b.of && a.names.some(name => isAbout(b, name))

/** A breakage that has been mended needs nobody's work. A flake that passes still does, until it has earned its release. */
const needsWork = ({ kind, state, failures }: Trouble): boolean =>
  failures >= FEWEST_FAILURES && (kind === 'breakage' ? state === 'failing' : state !== 'release')

const isExcluded = ({ of, names }: Topic, { quarantines }: History): boolean =>
  of === 'tests' &&
  quarantines.some(
    ({ kind, pattern }) =>
      kind === 'quarantine' &&
      names.some(name => name === familyOf(pattern) || fits(pattern, name) || fits(pattern, name.replace(/\*$/, '')))
  )

/** New tickets come first, and then the other changes of state, since the budget may run out. */
export function planTickets(history: History, tickets: Ticket[], standingOf: (topic: Topic) => Standing): Step[] {
  const { troubles } = history
  const open = tickets.filter(({ closedAt }) => closedAt === undefined)
  const [opened, reopened] = [[] as Step[], new Map<Ticket, Step>()]
  for (const trouble of troubles.filter(needsWork)) {
    const related = tickets.filter(({ topic }) => overlap(topic, trouble))
    // A breakage of many tests is not settled by a person's word on one of them.
    const isDeclined = (name: string): boolean =>
      related.some(({ declined, topic }) => declined && isAbout(topic, name))
    if (related.some(ticket => open.includes(ticket)) || trouble.names.every(isDeclined)) continue
    const ticket = related.findLast(({ declined }) => !declined)
    if (!ticket) opened.push({ action: 'open', trouble })
    else if (Date.parse(trouble.last.at) > (ticket.closedAt ?? 0) && !reopened.has(ticket))
      reopened.set(ticket, { action: 'reopen', ticket, trouble })
  }
  const ofOpen = open
    .toSorted((a, b) => a.updatedAt - b.updatedAt)
    .map((ticket): Step => {
      const related = troubles.filter(trouble => overlap(ticket.topic, trouble))
      const isFixed = [standingOf(ticket.topic), ...related].every(({ state }) => state === 'release')
      const action = isFixed && !isExcluded(ticket.topic, history) ? 'close' : 'update'
      return { action, ticket, trouble: related.find(needsWork) ?? related[0] }
    })
  const isUpdate = ({ action }: Step): number => Number(action === 'update')
  return [...opened.slice(0, MOST_NEW), ...reopened.values(), ...ofOpen.sort((a, b) => isUpdate(a) - isUpdate(b))]
}
