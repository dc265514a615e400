import { groupBy } from '../../model/collections.ts'
import { number } from '../../model/phrases.ts'
import type { Finding, Report, Sighting } from '../../model/report.ts'
import { gridOf, remarksOf, RESULT_WORDS } from '../details.ts'
import { findingTitle, labelOf, shortJob } from '../headline.ts'
import { quarantineOffers } from '../../advice/quarantine.ts'
import { reproduceCommands } from '../../advice/reproduce.ts'
import { bullets, code, details, fence, htmlCode, link, sentence, table } from './text.ts'

const GRID_JOBS = 4
const GRID_ATTEMPTS = 8
const LISTED_SUBJECTS = 30
const MARKS: Record<Sighting['result'], string> = {
  failed: '❌',
  passed: '✅',
  retried: '🔁',
  slow: '🐢',
  'not-run': '➖',
  unread: '❔'
}

/** One grid for each job, of its first subject. */
function grids({ subjects }: Finding, report: Report): string[] {
  return [...groupBy(subjects, ({ job }) => job)].slice(0, GRID_JOBS).flatMap(([job, [{ executions }]]) => {
    const { head, rows } = gridOf(executions.slice(-GRID_ATTEMPTS), report)
    const marked = rows.map(({ host, cells }) => [
      code(host),
      ...cells.map(cell => (cell ? link(`${MARKS[cell.result]} ${RESULT_WORDS[cell.result]}`, cell.url) : ''))
    ])
    return [code(job), table(head, marked)]
  })
}

function subjectList({ subjects }: Finding): string[] {
  if (subjects.length < 2) return []
  const items = subjects
    .slice(0, LISTED_SUBJECTS)
    .map(
      ({ test, job, stillFailing }) =>
        `${test === null ? code(job) : `${code(test)} in ${code(shortJob(job))}`}${stillFailing ? '' : ' (passes now)'}`
    )
  const more = subjects.length - items.length
  return [
    details(`All ${number(subjects.length)}`, [
      bullets(more > 0 ? [...items, `${number(more)} more are in the JSON report`] : items)
    ])
  ]
}

export function findingDetails(finding: Finding, report: Report): string {
  const commands = reproduceCommands(finding)
  const remarks = remarksOf(finding)
  const offers = quarantineOffers(finding, report).flatMap(({ title, text, language, note }) => [
    `${sentence(title)}:`,
    fence(text, language),
    ...(note ? [sentence(note)] : [])
  ])
  return details(`<b>${labelOf(finding)}</b> ${findingTitle(finding, htmlCode)}`, [
    sentence(finding.reason),
    `**Next:** ${sentence(finding.nextStep)}`,
    ...(remarks.length > 0 ? [bullets(remarks.map(sentence))] : []),
    ...grids(finding, report),
    ...subjectList(finding),
    ...(finding.excerpt ? [`From ${link("the job's output", finding.url)}:`, fence(finding.excerpt)] : []),
    ...(commands.length > 0 ? ['To reproduce it:', fence(commands.join('\n'), 'sh')] : []),
    ...(offers.length > 0 ? [details('Quarantine', offers)] : [])
  ])
}
