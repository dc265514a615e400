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
import { disclosuresIn } from './disclosure.ts'
import { code, el, hint, link, sentence, type Child } from './dom.ts'
import { growingList } from './growing-list.ts'
import { badge, OUTCOME_MARKS, type Mark } from './marks.ts'
import type { Match } from './search.ts'
import { seenFrom } from './subject-view.ts'
import { suspectList } from './suspects.ts'

const WORTH_A_LOOK: Mark = { tone: 'warn', symbol: '!' }

const keyOf = ({ verdict, fingerprint }: PageFinding): string => `${verdict} ${fingerprint}`

/** Lets a long name wrap after a dot, slash or colon, and not in the middle of a word. */
const breakable = (name: string): Child[] => name.split(/(?<=[./:])(?=\w)/).flatMap(part => [part, el('wbr', {})])

const titled = (title: Child | Child[], body: Child): Child[] => (body ? [el('h4', {}, title), body] : [])

const snippet = ({ title, text, note }: Snippet): Child[] => [
  el('p', {}, sentence(`${title}:`)),
  copyBlock(text),
  note && hint(sentence(note))
]

const snippets = (scope: string, className: string, title: string, items: Snippet[] = []): Child =>
  items.length > 0 && disclosuresIn(scope)(className, title, () => items.flatMap(snippet))

/** The lines that say why, and the reason with its links. */
function why(finding: PageFinding, reason: string): Child[] {
  const { message, url, ticket } = finding
  return [
    message && el('div', { class: 'cause' }, codeBlock(causeOf(finding).join('\n'))),
    el('p', {}, [
      ...sentence(reason),
      ...(url ? [' ', link('Open the log', url)] : []),
      ...(ticket ? [' · ', link('Open its ticket', ticket)] : [])
    ])
  ]
}

/** `whose` follows each heading. */
function evidence(finding: PageFinding, subject: PageSubject, report: Report, whose: Child[] = []): Child[] {
  const remarks = remarksOf(finding).map(remark => el('li', {}, sentence(remark)))
  const output = outputOf(finding)
  const isLeftOut = subject.details !== undefined && subject.details.excerpt === undefined
  return [
    remarks.length > 0 && el('ul', {}, remarks),
    ...titled(['Stack', ...whose], finding.stack && codeBlock(finding.stack)),
    ...titled(['Output', ...whose], isLeftOut ? hint('The page has no room for it.') : output && codeBlock(output)),
    ...titled(['Attempts', ...whose], attemptsOf(subject, report))
  ]
}

function subjectRow(subject: PageSubject, finding: PageFinding, report: Report): HTMLElement {
  const { stillFailing, reason, command, offers } = subject
  const job = jobOf(subject, report)
  const note = (job ? ` in ${job}` : '') + (stillFailing ? '' : ' (passes now)')
  const scope = `${keyOf(finding)} ${subject.job} ${subject.test}`
  const shown = seenFrom(subject, finding)
  return disclosuresIn(scope)('subject', [code(nameOf(subject, report)), el('span', { class: 'hint' }, note)], () => [
    ...why(shown, reason),
    command && copyBlock(command),
    ...evidence(shown, subject, report),
    snippets(scope, 'quarantine', 'Quarantine', offers)
  ])
}

function subjectList({ finding, subjects }: Match, report: Report): Child {
  if (finding.subjectCount < 2) return undefined
  const share = subjects.length === finding.subjectCount ? 'All' : `${number(subjects.length)} of`
  const title = `${share} ${count(finding.subjectCount, 'failure')} with this cause`
  return disclosuresIn(keyOf(finding))('subjects', title, () => [
    growingList(keyOf(finding), el('div', {}), subjects, subject => subjectRow(subject, finding, report))
  ])
}

/** The next step names its command already, so that needs a title only to say which test it is for. */
function commandTitle(isNextStep: boolean, test: Child): Child {
  if (isNextStep) return test && hint(['For ', test, ':'])
  return hint(['To reproduce ', test || 'it', ':'])
}

/** It describes the first test that the filter lets through. Only the suspects and the fleet's note are the cause's. */
export function findingCard(match: Match, report: Report): HTMLElement {
  const { finding, subjects } = match
  const [lead] = subjects
  const shown = seenFrom(lead, finding)
  const { nextStep, outcome, yours, advice, fleetNote } = shown
  const isWhole = subjects.length === finding.subjects.length
  const others = isWhole ? finding.others : othersOf(match)
  const [name, job] = [nameOf(lead, report), jobOf(lead, report)]
  const label = labelOf(isWhole ? finding : { ...finding, isNew: subjects.some(({ isNew }) => isNew) })
  const mark = outcome === 'passed' && yours ? WORTH_A_LOOK : OUTCOME_MARKS[outcome]
  const body = (): Child[] => evidence(shown, lead, report, others ? [' of ', code(name)] : [])
  const scope = keyOf(finding)
  const disclosure = disclosuresIn(scope)
  const { bisect } = finding.advice
  return el('article', { class: `finding ${mark.tone}` }, [
    el('p', { class: 'verdict' }, [badge(mark, label), el('span', {}, blameOf(shown))]),
    el('h3', {}, [el('span', { class: 'name' }, breakable(name)), el('span', { class: 'hint' }, others)]),
    job && hint(`in ${job}`),
    ...why(shown, shown.reason),
    ...suspectList(finding.suspectCommits),
    snippets(scope, 'bisect', 'Find the commit for certain', bisect && [bisect]),
    el('p', { class: 'next' }, [el('strong', {}, 'Next: '), ...sentence(nextStep)]),
    advice.command && commandTitle(Boolean(shown.nextCommand), others && code(name)),
    advice.command && copyBlock(advice.command),
    fleetNote && disclosure('fleet-note', FLEET_NOTE_TITLE, () => [copyBlock(fleetNote)]),
    body().some(Boolean) && disclosure('evidence', evidenceTitle(shown), body),
    snippets(scope, 'more-commands', 'More commands', advice.more),
    subjectList(match, report),
    snippets(scope, 'quarantine', 'Quarantine', isWhole ? advice.quarantine : lead.offers)
  ])
}
