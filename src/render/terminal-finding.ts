import { clip, count } from '../text/phrases.ts'
import { inert, mapSentence, oneLine } from '../text/plain-text.ts'
import type { Finding, Outcome, Report } from '../model/report.ts'
import { adviceOf, type Snippet } from './advice.ts'
import { attemptsSentence } from './attempts.ts'
import { causeOf, furtherOutputOf, lineWith } from './cause.ts'
import { remarksOf } from './details.ts'
import { blameOf, FLEET_NOTE_TITLE, labelOf } from './labels.ts'
import { jobOf, nameOf } from './names.ts'
import type { Paint, Style } from './terminal-text.ts'
import type { SuspectCommit } from '../model/commits.ts'
import { commitName, commitSentence, SUSPECTS_TITLE } from './suspects.ts'

export const OUTCOME_COLOURS = {
  passed: 'green',
  excused: 'cyan',
  'rerun-needed': 'yellow',
  blocking: 'red'
} as const satisfies Record<Outcome, Style>

const MOST_OTHERS = 5
const OUTPUT_LINES = 10
const LINE_CHARS = 300
const STACK_LINES = 16
/** How many lines of output are shown above the line that says why. */
const LEAD_IN_LINES = 2

/** Quoted text keeps its backticks, which show where it ends when there is no colour. */
const sentence = (text: string, paint: Paint): string =>
  mapSentence(text, inert, part => `\`${paint('bold', oneLine(part))}\``)

const quoted = (lines: string[], paint: Paint): string[] =>
  lines.map(line => paint('dim', `│ ${inert(line)}`.trimEnd()))

/** At most `most` lines of a text, around the first that holds `message`. */
function someLines(text: string, most: number, message = ''): string[] {
  const lines = text.split('\n')
  const clipped = (some: string[]): string[] => some.map(line => clip(line, LINE_CHARS))
  if (lines.length <= most + 1) return clipped(lines)
  const cause = Math.max(lineWith(message, lines), lineWith(message.split(/; |…/)[0] ?? '', lines))
  const start = Math.max(0, Math.min(cause - LEAD_IN_LINES, lines.length - most))
  return [...clipped(lines.slice(start, start + most)), '… --json has more']
}

function snippet({ title, language, text, note }: Snippet, paint: Paint): string[] {
  const body = language === 'sh' ? [`$ ${inert(text)}`] : quoted(text.split('\n'), paint)
  return [`${sentence(title, paint)}:`, ...body, ...(note ? [paint('dim', sentence(note, paint))] : [])]
}

export const suspectLines = (commits: SuspectCommit[], paint: Paint): string[] =>
  commits.flatMap((commit, index) => [
    ...(index === 0 ? [`${SUSPECTS_TITLE}:`] : []),
    `  ${oneLine(commitName(commit))} ${sentence(commitSentence(commit), paint)}`
  ])

function otherSubjects({ subjects }: Finding, report: Report): string[] {
  const lines = subjects.slice(1, 1 + MOST_OTHERS).map(subject => {
    const job = subject.job !== subjects[0]?.job && jobOf(subject, report)
    const state = subject.stillFailing === subjects[0]?.stillFailing ? '' : ' (passes now)'
    return `Also: ${nameOf(subject, report)}${job ? ` in ${oneLine(job)}` : ''}${state}`
  })
  const more = subjects.length - 1 - lines.length
  return more > 0 ? [...lines, `And ${count(more, 'other')}; --json lists them.`] : lines
}

function commandsAndEvidence(finding: Finding, report: Report, paint: Paint): string[] {
  const { subjects, stack, message, reason, outcome, fleetNote } = finding
  const { command, bisect, quarantine } = adviceOf(finding, report)
  const [output, attempts] = [furtherOutputOf(finding), attemptsSentence(subjects[0]?.executions ?? [], reason)]
  const offers = outcome === 'passed' ? [] : quarantine.slice(0, 1)
  return [
    ...(command ? [`$ ${inert(command)}`] : []),
    ...(bisect ? snippet(bisect, paint) : []),
    ...remarksOf(finding).map(remark => sentence(remark, paint)),
    ...(attempts ? [sentence(attempts, paint)] : []),
    ...(stack ? ['Where it was stuck:', ...quoted(someLines(stack, STACK_LINES), paint)] : []),
    ...(output ? ['Output:', ...quoted(someLines(output, OUTPUT_LINES, message), paint)] : []),
    ...(fleetNote ? snippet({ title: FLEET_NOTE_TITLE, language: 'text', text: fleetNote }, paint) : []),
    ...offers.flatMap(offer => snippet({ ...offer, language: 'text', title: `Quarantine. ${offer.title}` }, paint))
  ]
}

export interface FindingOptions {
  paint: Paint
  /** Whether to add the commands and the evidence. */
  full: boolean
  /** The finding printed just before. A reason and next step that it gave too are not repeated. */
  previous?: Finding
}

/** Whose it is, which test, the line that says why and what to do. */
export function renderFinding(finding: Finding, report: Report, { paint, full, previous }: FindingOptions): string[] {
  const { subjects, outcome, reason, nextStep } = finding
  const [first] = subjects
  const job = first && jobOf(first, report)
  const colour = outcome === 'passed' && finding.yours ? 'yellow' : OUTCOME_COLOURS[outcome]
  const repeats = previous?.reason === reason && previous.nextStep === nextStep
  const body = [
    ...(job ? [paint('dim', `in ${oneLine(job)}`)] : []),
    ...causeOf(finding).map(line => paint(colour, `┃ ${inert(line)}`)),
    repeats ? paint('dim', 'The reason and next step are as above.') : sentence(reason, paint),
    ...otherSubjects(finding, report),
    ...(finding.ticket ? [`Its ticket: ${oneLine(finding.ticket)}`] : []),
    ...suspectLines(finding.suspectCommits ?? [], paint),
    ...(repeats ? [] : [`${paint('bold', 'Next:')} ${sentence(nextStep, paint)}`]),
    ...(full ? commandsAndEvidence(finding, report, paint) : [])
  ]
  const label = paint([colour, 'bold'], labelOf(finding))
  const name = first ? paint('bold', nameOf(first, report)) : ''
  return ['', `  ${label}  ${name}  (${blameOf(finding)})`, ...body.map(line => `    ${line}`)]
}
