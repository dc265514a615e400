import type { History } from '../../model/history.ts'
import { number } from '../../text/phrases.ts'
import { gapSentences } from '../details.ts'
import { historyHeadline, historyScope } from '../history-headline.ts'
import { historyTables, TREND_LEGEND, type Table } from '../history-tables.ts'
import { bullets, code, link, sentence, table } from './text.ts'
import { ORIGINS_TITLE, originSentence, withKnownOrigin } from '../suspects.ts'
import { suspectList } from './suspects.ts'

const MOST_GAPS = 20

const renderTable = ({ title, head, rows, more }: Table): string[] => [
  `### ${title}`,
  table(
    head,
    rows.map(({ name, url = '', cells }) => [link(sentence(name), url), ...cells.map(sentence)])
  ),
  ...(more > 0 ? [`And ${number(more)} more; the report file lists them.`] : [])
]

export function renderHistorySummary(history: History): string {
  const section = (title: string, items: string[]): string[] =>
    items.length > 0 ? [`### ${title}`, bullets(items.map(sentence))] : []
  const tables = historyTables(history)
  const origins = withKnownOrigin(history)
  const blocks = [
    `## ${historyHeadline(history)}`,
    sentence(historyScope(history)),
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
