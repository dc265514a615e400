import { count, number } from '../../../text/phrases.ts'
import type { Report } from '../../../model/report.ts'
import type { Snippet } from '../../advice.ts'
import { causeOf, outputOf } from '../../cause.ts'
import { remarksOf } from '../../details.ts'
import { blameOf, evidenceTitle, FLEET_NOTE_TITLE, labelOf } from '../../labels.ts'
import { jobOf, nameOf, othersOf } from '../../names.ts'
import type { PageFinding, PageSubject } from '../page-data.ts'
import { attemptsOf } from './attempts.ts'
import { codeBlock, copyBlock } from './code-block.ts'
import { disclosure } from './disclosure.ts'
import { code, el, hint, link, sentence, type Child } from './dom.ts'
import { growingList } from './growing-list.ts'
import { badge, OUTCOME_MARKS, type Mark } from './marks.ts'
import type { Match } from './search.ts'
import { suspectList } from './suspects.ts'

const WORTH_A_LOOK: Mark = { tone: 'warn', symbol: '!' }

/** Lets a long name wrap after a dot, slash or colon, and not in the middle of a word. */
const breakable = (name: string): Child[] => name.split(/(?<=[./:])(?=\w)/).flatMap(part => [part, el('wbr', {})])

const titled = (title: Child | Child[], body: Child | Child[]): Child[] =>
  [body].flat().some(Boolean) ? [el('h4', {}, title), ...[body].flat()] : []

const snippet = ({ title, text, note }: Snippet): Child[] => [
  el('p', {}, sentence(`${title}:`)),
  copyBlock(text),
  note && hint(sentence(note))
]

const quarantine = (offers: Snippet[] = []): Child =>
  offers.length > 0 && disclosure('quarantine', 'Quarantine', () => offers.flatMap(snippet))

function subjectRow(subject: PageSubject, report: Report): HTMLElement {
  const { stillFailing, reason, command } = subject
  const job = jobOf(subject, report)
  const note = (job ? ` in ${job}` : '') + (stillFailing ? '' : ' (passes now)')
  return disclosure('subject', [code(nameOf(subject, report)), el('span', { class: 'hint' }, note)], () => [
    el('p', {}, sentence(reason)),
    command && copyBlock(command),
    attemptsOf(subject, report),
    quarantine(subject.offers)
  ])
}

/** The output, stack and advice are those of the finding's first test, so their headings name it if there are more. */
function evidence(finding: PageFinding, lead: PageSubject, report: Report): Child[] {
  const { subjects, subjectCount, stack, advice } = finding
  const [first = lead] = subjects
  const of = (subject: PageSubject): Child[] => (subjectCount > 1 ? [' of ', code(nameOf(subject, report))] : [])
  const remarks = remarksOf(finding).map(remark => el('li', {}, sentence(remark)))
  const output = outputOf(finding)
  return [
    remarks.length > 0 && el('ul', {}, remarks),
    ...titled(['Stack', ...of(first)], stack && codeBlock(stack)),
    ...titled(['Output', ...of(first)], output && codeBlock(output)),
    ...titled(['Attempts', ...of(lead)], attemptsOf(lead, report)),
    ...titled('More commands', lead === first && [advice.bisect ?? [], advice.more].flat().flatMap(snippet))
  ]
}

function subjectList({ finding, subjects }: Match, report: Report): Child {
  if (finding.subjectCount < 2) return undefined
  const share = subjects.length === finding.subjectCount ? 'All' : `${number(subjects.length)} of`
  return disclosure('subjects', `${share} ${count(finding.subjectCount, 'failure')} with this cause`, () => [
    growingList(el('div', {}), subjects, subject => subjectRow(subject, report))
  ])
}

/** The next step names its command already, so that needs a title only to say which test it is for. */
function commandTitle(isNextStep: boolean, test: Child): Child {
  if (isNextStep) return test && hint(['For ', test, ':'])
  return hint(['To reproduce ', test || 'it', ':'])
}

/** The name, reason, command and quarantine are those of the first test that the filter lets through. */
export function findingCard(match: Match, report: Report): HTMLElement {
  const { finding, subjects } = match
  const { message, nextStep, outcome, yours, url, advice, fleetNote } = finding
  const [lead] = subjects
  const isFirst = lead === finding.subjects[0]
  const others = subjects.length === finding.subjects.length ? finding.others : othersOf(match)
  const job = jobOf(lead, report)
  const mark = outcome === 'passed' && yours ? WORTH_A_LOOK : OUTCOME_MARKS[outcome]
  const log = isFirst && url ? [' ', link('Open the log', url)] : []
  const command = isFirst ? advice.command : lead.command
  const body = (): Child[] => evidence(finding, lead, report)
  return el('article', { class: `finding ${mark.tone}` }, [
    el('p', { class: 'verdict' }, [badge(mark, labelOf(finding)), el('span', {}, blameOf(finding))]),
    el('h3', {}, [
      el('span', { class: 'name' }, breakable(nameOf(lead, report))),
      el('span', { class: 'hint' }, others)
    ]),
    job && hint(`in ${job}`),
    message && el('div', { class: 'cause' }, codeBlock(isFirst ? causeOf(finding).join('\n') : `Like: ${message}`)),
    el('p', {}, [...sentence(isFirst ? finding.reason : lead.reason), ...log]),
    finding.ticket && el('p', {}, link('Open its ticket', finding.ticket)),
    ...suspectList(finding.suspectCommits),
    el('p', { class: 'next' }, [el('strong', {}, 'Next: '), ...sentence(nextStep)]),
    command && commandTitle(isFirst && Boolean(finding.nextCommand), others && code(nameOf(lead, report))),
    command && copyBlock(command),
    fleetNote && disclosure('fleet-note', FLEET_NOTE_TITLE, () => [copyBlock(fleetNote)]),
    body().some(Boolean) && disclosure('evidence', evidenceTitle(finding), body),
    subjectList(match, report),
    quarantine(subjects.length === finding.subjects.length ? advice.quarantine : lead.offers)
  ])
}
