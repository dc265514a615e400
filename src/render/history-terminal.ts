import type { History } from '../model/history.ts'
import { number } from '../text/phrases.ts'
import { gapSentences } from './details.ts'
import { historyHeadline, historyScope } from './history-headline.ts'
import { historyTables, TREND_LEGEND, type Table } from './history-tables.ts'
import { oneLine, plainSentence } from '../text/plain-text.ts'
import { items, section, type Paint } from './terminal-text.ts'
import { ORIGINS_TITLE, originSentence, withKnownOrigin } from './suspects.ts'
import { suspectLines } from './terminal-finding.ts'
import { liftLine, LIFTS_TITLE, ticketLine, TICKETS_TITLE, weekLines, weekTitle } from './history-lines.ts'

/** Names are long, so each gets a separate line above its figures. */
function renderTable({ head, rows, more }: Table, paint: Paint): string[] {
  const [labels = [], ...figures] = [head.slice(1), ...rows.map(({ cells }) => cells.map(plainSentence))]
  const widths = labels.map((label, column) => Math.max(label.length, ...figures.map(row => row[column]?.length ?? 0)))
  const aligned = (cells: string[] = []): string =>
    `      ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('   ')}`.trimEnd()
  return [
    paint('dim', aligned(labels)),
    ...rows.flatMap(({ name }, index) => [`  ${paint('bold', name.replaceAll('`', ''))}`, aligned(figures[index])]),
    ...(more > 0 ? [`  And ${number(more)} more; --json lists them.`] : [])
  ]
}

export function renderHistoryTerminal(history: History, paint: Paint): string {
  const tables = historyTables(history)
  const { tickets = [], lifts = [] } = history
  const origins = withKnownOrigin(history).flatMap(({ test, origin }) => [
    `  ${paint('bold', oneLine(test))}`,
    ...[originSentence(origin), ...suspectLines(origin.suspectCommits, paint)].map(line => `      ${line}`)
  ])
  const lines = [
    paint('bold', historyHeadline(history)),
    paint('dim', plainSentence(historyScope(history))),
    ...section(weekTitle(history), items(weekLines(history)), paint),
    ...section(
      TICKETS_TITLE,
      items(tickets.map(change => `${ticketLine(change)} ${change.url ?? ''}`.trimEnd())),
      paint
    ),
    ...section(
      LIFTS_TITLE,
      lifts.flatMap(lift => [...items([liftLine(lift)]), `    $ ${oneLine(lift.command)}`]),
      paint
    ),
    ...tables.flatMap(table => section(table.title, renderTable(table, paint), paint)),
    ...section(ORIGINS_TITLE, origins, paint),
    ...section('Could not be read', items(gapSentences(history.gaps)), paint),
    ...section('Notes', items([...history.notes, ...(tables.length > 0 ? [TREND_LEGEND] : [])]), paint)
  ]
  return `${lines.join('\n')}\n`
}
