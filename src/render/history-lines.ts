import type { History } from '../model/history.ts'
import type { Lift, TicketChange } from '../model/tickets.ts'
import { duration, list, quote, shortDay } from '../text/phrases.ts'

/** The history's sentences on the week, the tickets and what to lift. Text from outside is between backticks. */

const NAMES_IN_A_LINE = 5

export const weekTitle = ({ week }: History): string => `The week up to ${week ? shortDay(week.until) : 'now'}`

export function weekLines({ week }: History): string[] {
  if (!week) return []
  const named = (names: string[]): string => (names.length > 0 ? list(names.map(quote), NAMES_IN_A_LINE) : 'nothing')
  const time = (ms: number): string => (ms > 0 ? duration(ms) : 'none')
  const before = week.lostMsBefore === undefined ? '' : `, against ${time(week.lostMsBefore)} the week before`
  return [
    `New: ${named(week.new)}.`,
    `Fixed: ${named(week.fixed)}.`,
    `Runner time lost: ${time(week.lostMs)}${before}.`
  ]
}

const ACTIONS: Record<TicketChange['action'], [done: string, notDone: string]> = {
  open: ['Opened', 'To open'],
  reopen: ['Reopened', 'To reopen'],
  close: ['Closed', 'To close'],
  update: ['Updated', 'To update'],
  keep: ['Still open', 'Still open']
}

export const TICKETS_TITLE = 'Tickets'

export const ticketLine = ({ action, title, done }: TicketChange): string =>
  `${ACTIONS[action][done ? 0 : 1]}: ${quote(title)}`

const WHY_LIFT: Record<Lift['why'], string> = {
  closed: 'its ticket is closed',
  expired: 'it has expired',
  released: 'it has earned its release'
}

export const LIFTS_TITLE = 'Known issues to lift'

export const liftLine = ({ ticket, why }: Lift): string => `${quote(ticket)}: ${WHY_LIFT[why]}.`
