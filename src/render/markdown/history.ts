import type { History } from '../../model/history.ts'
import { number } from '../../text/phrases.ts'
import { gapSentences } from '../details.ts'
import { historyHeadline, historyScope } from '../history-headline.ts'
import { historyTables, TREND_LEGEND, type Table } from '../history-tables.ts'
import { bullets, code, fence, link, sentence, table } from './text.ts'
import { ORIGINS_TITLE, originSentence, withKnownOrigin } from '../suspects.ts'
import { suspectList } from './suspects.ts'
import type { TicketChange } from '../../model/tickets.ts'
import { liftLine, LIFTS_TITLE, ticketLine, TICKETS_TITLE, weekLines, weekTitle } from '../history-lines.ts'

const MOST_GAPS = 20

const renderTable = ({ title, head, rows, more }: Table): string[] => [
  `### ${title}`,
  table(
    head,
    rows.map(({ name, url = '', cells }) => [link(sentence(name), url), ...cells.map(sentence)])
  ),
  ...(more > 0 ? [`And ${number(more)} more; the report file lists them.`] : [])
]

const ticketItem = (change: TicketChange): string => link(sentence(ticketLine(change)), change.url ?? '')

export function renderHistorySummary(history: History): string {
  const section = (title: string, items: string[]): string[] =>
    items.length > 0 ? [`### ${title}`, bullets(items.map(sentence))] : []
  const tables = historyTables(history)
  const { tickets = [], lifts = [] } = history
  const origins = withKnownOrigin(history)
  const blocks = [
    `## ${historyHeadline(history)}`,
    sentence(historyScope(history)),
    ...section(weekTitle(history), weekLines(history)),
    ...(tickets.length > 0 ? [`### ${TICKETS_TITLE}`, bullets(tickets.map(ticketItem))] : []),
    ...(lifts.length > 0 ? [`### ${LIFTS_TITLE}`] : []),
    ...lifts.flatMap(lift => [sentence(liftLine(lift)), fence(lift.command, 'sh')]),
    ...tables.flatMap(renderTable),
    ...(origins.length > 0 ? [`### ${ORIGINS_TITLE}`] : []),
    ...origins.flatMap(({ test, origin }) => [
      `${code(test)}: ${originSentence(origin)}`,
      ...suspectList(origin.suspectCommits)
    ]),
    ...section('Could not be read', gapSentences(history.gaps).slice(0, MOST_GAPS)),
    ...section('Notes', [...history.notes, ...(tables.length > 0 ? [TREND_LEGEND] : [])])
  ]
  return `${blocks.join('\n\n')}\n`
}
