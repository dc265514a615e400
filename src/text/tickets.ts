import { regexOf } from './plain-text.ts'

/** A key such as `LIB-1016`, a number such as `#42` or `issue 42`, or a link. */
const ANY_TICKET = /\b[a-z][a-z\d]*-\d+\b|(?:#|\b(?:issue|ticket|bug) )\d|https?:\/\/|^\d+$/i

export const citesAnyTicket = (comment: string): boolean => ANY_TICKET.test(comment)

/** Whether a text names the ticket, and no longer one. A bare number is `#42` or a link to it, and never `42 min`. */
export function citesTicket(text: string, ticket: string): boolean {
  const [, number] = /^#?(\d+)$/.exec(ticket) ?? []
  const cited = number
    ? String.raw`^${number}$|(?:(?<![\w-])#|\/(?:issues|pull)\/|\b(?:issue|ticket|bug) )${number}`
    : String.raw`(?<![\w-])${regexOf(ticket)}`
  return new RegExp(String.raw`(?:${cited})(?!\w|[-.]\w)`, 'i').test(text)
}
