import type { History } from '../../../model/history.ts'
import { liftLine, LIFTS_TITLE, ticketLine, TICKETS_TITLE, weekLines, weekTitle } from '../../history-lines.ts'
import { copyBlock } from './code-block.ts'
import { el, link, sentence, type Child } from './dom.ts'
import type { Section } from './layout.ts'

const listSection = (title: string, items: Child[][]): Section | undefined =>
  items.length > 0
    ? {
        title,
        body: [
          el(
            'ul',
            {},
            items.map(item => el('li', {}, item))
          )
        ]
      }
    : undefined

export const weekSection = (history: History): Section | undefined =>
  listSection(weekTitle(history), weekLines(history).map(sentence))

export const ticketsSection = ({ tickets = [] }: History): Section | undefined =>
  listSection(
    TICKETS_TITLE,
    tickets.map(change => [...sentence(`${ticketLine(change)} `), change.url && link('Open the ticket', change.url)])
  )

export const liftsSection = ({ lifts = [] }: History): Section | undefined =>
  listSection(
    LIFTS_TITLE,
    lifts.map(lift => [...sentence(liftLine(lift)), copyBlock(lift.command)])
  )
