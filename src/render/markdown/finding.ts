import { groupBy } from '../../model/collections.ts'
import { count, number } from '../../text/phrases.ts'
import type { Finding, Outcome, Report, Sighting, Subject } from '../../model/report.ts'
import { adviceOf, type Advice, type Snippet } from '../advice.ts'
import { attemptsSentence, gridOf, RESULT_WORDS } from '../attempts.ts'
import { causeOf, outputOf } from '../cause.ts'
import { remarksOf } from '../details.ts'
import { blameOf, evidenceTitle, FLEET_NOTE_TITLE, labelOf } from '../labels.ts'
import { jobOf, nameOf, othersOf, shorten } from '../names.ts'
import { bullets, code, details, fence, htmlCode, link, sentence, table } from './text.ts'
import { suspectList } from './suspects.ts'

export const ICONS: Record<Outcome, string> = { passed: '✅', excused: '☑️', 'rerun-needed': '🔁', blocking: '❌' }

const GRID_JOBS = 4
const GRID_ATTEMPTS = 8
const LISTED_SUBJECTS = 30
const NAME_CHARS = 160
const MARKS: Record<Sighting['result'], string> = {
  failed: '❌',
  passed: '✅',
  retried: '🔁',
  slow: '🐢',
  'not-run': '➖',
  unread: '❔'
}

/** A report, with the names in the titles of its findings. A title that is cut must still differ from those. */
export interface Page {
  report: Report
  titles: string[]
}

const iconOf = ({ outcome, yours }: Finding): string => (outcome === 'passed' && yours ? '⚠️' : ICONS[outcome])

function titleOf(finding: Finding, { report, titles }: Page, asCode: (text: string) => string): string {
  const [first] = finding.subjects
  if (!first) return ''
  const inOneJob = finding.subjects.every(({ job }) => job === first.job)
  const sameTest = finding.subjects.every(({ test }) => test === first.test)
  const job = (inOneJob || sameTest) && jobOf(first, report)
  const [name, where] = [asCode(shorten(nameOf(first, report), titles, NAME_CHARS)), job ? ` in ${asCode(job)}` : '']
  return sameTest ? name + where + othersOf(finding) : name + othersOf(finding) + where
}

function attempts({ executions }: Subject, report: Report): string {
  if (executions.length < 2 || report.run.id === 0) return sentence(attemptsSentence(executions))
  const { head, rows } = gridOf(executions.slice(-GRID_ATTEMPTS), report)
  const marked = rows.map(({ host, cells }) => [
    code(host),
    ...cells.map(cell => (cell ? link(`${MARKS[cell.result]} ${RESULT_WORDS[cell.result]}`, cell.url) : ''))
  ])
  return table(head, marked)
}

/** The attempts of the first subject in each job, under the job's full name. */
const attemptsByJob = ({ subjects }: Finding, report: Report): string[] =>
  [...groupBy(subjects, ({ job }) => job)]
    .slice(0, GRID_JOBS)
    .flatMap(([job, [subject]]) => [report.run.id > 0 ? `In ${code(job)}:` : '', attempts(subject, report)])

function subjectList({ subjects }: Finding, report: Report): string[] {
  if (subjects.length < 2) return []
  const listed = subjects.slice(0, LISTED_SUBJECTS)
  const names = listed.map(subject => nameOf(subject, report))
  const items = listed.map((subject, index) => {
    const [name, job] = [shorten(names[index] ?? '', names, NAME_CHARS), jobOf(subject, report)]
    return `${code(name)}${job ? ` in ${code(job)}` : ''}${subject.stillFailing ? '' : ' (passes now)'}`
  })
  const more = subjects.length - items.length
  const rest = more > 0 ? [`${number(more)} more are in the JSON report`] : []
  return [details(`All ${count(subjects.length, 'failure')} with this cause`, [bullets([...items, ...rest])])]
}

const snippet = ({ title, text, language, note }: Snippet): string[] => [
  `${sentence(title)}:`,
  fence(text, language),
  sentence(note ?? '')
]

/** The line that says why, how that was judged, and what to do. */
function essentials(finding: Finding, { command }: Advice): string[] {
  const { reason, nextStep, url, fleetNote, suspectCommits = [] } = finding
  const cause = causeOf(finding).map(code).join('<br>')
  const links = [link('Open the log', url), link('Open its ticket', finding.ticket ?? '')].filter(text =>
    text.startsWith('[')
  )
  return [
    // A code span wraps on a phone, while a fenced block scrolls sideways.
    cause && `> ${cause}`,
    [sentence(reason), ...links].join(' '),
    ...suspectList(suspectCommits),
    `**Next:** ${sentence(nextStep)}`,
    command && !finding.nextCommand ? 'To reproduce it:' : '',
    command ? fence(command, 'sh') : '',
    fleetNote ? details(FLEET_NOTE_TITLE, [fence(fleetNote)]) : ''
  ]
}

function evidence(finding: Finding, report: Report, { bisect, more, quarantine }: Advice): string[] {
  const output = outputOf(finding)
  return [
    bullets(remarksOf(finding).map(sentence)),
    ...(finding.stack ? ['Where it was stuck:', fence(finding.stack)] : []),
    ...(output ? ["From the job's output:", fence(output)] : []),
    ...attemptsByJob(finding, report),
    ...subjectList(finding, report),
    ...(bisect ? snippet(bisect) : []),
    ...more.flatMap(snippet),
    quarantine.length > 0 ? details('Quarantine', quarantine.flatMap(snippet)) : ''
  ].filter(Boolean)
}

/** A finding whose essentials are in sight. With `withEvidence`, the rest follows in a collapsed block. */
export function openFinding(finding: Finding, page: Page, withEvidence: boolean): string {
  const advice = adviceOf(finding, page.report)
  const blocks = withEvidence ? evidence(finding, page.report, advice) : []
  return [
    `${iconOf(finding)} **${labelOf(finding)}** · ${blameOf(finding)}<br>${titleOf(finding, page, code)}`,
    ...essentials(finding, advice),
    blocks.length > 0 && details(evidenceTitle(finding), blocks)
  ]
    .filter(Boolean)
    .join('\n\n')
}

/** A finding as a single line that opens to the rest. */
export function collapsedFinding(finding: Finding, page: Page, withEvidence: boolean): string {
  const advice = adviceOf(finding, page.report)
  const label = `${iconOf(finding)} <b>${labelOf(finding)}</b> · ${blameOf(finding)}`
  return details(`${label}: ${titleOf(finding, page, htmlCode)}`, [
    ...essentials(finding, advice),
    ...(withEvidence ? evidence(finding, page.report, advice) : [])
  ])
}
