import { list, number } from '../../../model/phrases.ts'
import type { Finding, Report, Subject } from '../../../model/report.ts'
import { remarksOf } from '../../details.ts'
import { findingTitle, labelOf, nameOf, shortJob, stateOf } from '../../headline.ts'
import { quarantineOffers } from '../../../advice/quarantine.ts'
import { reproduceCommands } from '../../../advice/reproduce.ts'
import { codeBlock, copyBlock } from './code-block.ts'
import { subline, code, disclosure, el, hint, link, sentence, type Child } from './dom.ts'
import { grid } from './grid.ts'
import { growingList } from './growing-list.ts'
import { badge, OUTCOME_MARKS } from './marks.ts'
import type { Match } from './search.ts'

const block = (title: Child | Child[], body: Child[]): Child[] =>
  body.some(Boolean) ? [el('h4', {}, title), ...body] : []

function subjectRow(subject: Subject, report: Report): HTMLElement {
  const { test, job, stillFailing, reason } = subject
  const where = test !== null && report.run.id > 0 ? ` in ${shortJob(job)}` : ''
  const summary = [code(nameOf(subject)), el('span', { class: 'hint' }, where + (stillFailing ? '' : ' (passes now)'))]
  return disclosure('subject', summary, () => [el('p', {}, sentence(reason)), grid(subject, report)])
}

function quarantine(finding: Finding, report: Report): Child {
  const offers = quarantineOffers(finding, report).flatMap(({ title, text, language, note }) => [
    el('p', {}, sentence(`${title}:`)),
    copyBlock(text, language),
    note && hint(sentence(note))
  ])
  return offers.length > 0 && disclosure('quarantine', 'Quarantine', () => offers)
}

function body({ finding, subjects }: Match, report: Report): Child[] {
  const { nextStep, excerpt, url, suspects } = finding
  const [lead] = finding.subjects
  const several = finding.subjects.length > 1
  const remarks = remarksOf(finding).map(remark => el('li', {}, sentence(remark)))
  const shown = subjects.length === finding.subjects.length ? 'All' : `${number(subjects.length)} of`
  return [
    el('p', { class: 'next' }, [el('strong', {}, 'Next: '), ...sentence(nextStep)]),
    remarks.length > 0 && el('ul', {}, remarks),
    ...block('Likely polluters', [suspects.length > 0 && el('p', {}, code(list(suspects, 10)))]),
    ...block(several && lead ? ['Attempts of ', code(nameOf(lead))] : 'Attempts', [lead && grid(lead, report)]),
    ...block(['From ', link("the job's output", url)], [excerpt && codeBlock(excerpt)]),
    !excerpt && url && el('p', {}, link("The job's output", url)),
    ...block(
      'To reproduce it',
      reproduceCommands(finding).map(command => copyBlock(command, 'sh'))
    ),
    quarantine(finding, report),
    ...block(`${shown} ${number(finding.subjects.length)} with this cause`, [
      several && growingList(el('div', {}), subjects, subject => subjectRow(subject, report))
    ])
  ]
}

/** Tells why a finding is listed when its title names a subject that the filter does not let through. */
function narrowing({ finding, subjects }: Match): Child {
  if (subjects.length === finding.subjects.length) return undefined
  const title = findingTitle({ ...finding, subjects }, name => name)
  return subline(['Matching: ', code(title)])
}

export function findingCard(match: Match, report: Report): HTMLElement {
  const { finding } = match
  const mark = OUTCOME_MARKS[finding.outcome]
  const summary = [
    el('span', { class: 'title' }, [
      badge(mark, labelOf(finding)),
      el(
        'strong',
        {},
        findingTitle(finding, name => name)
      ),
      el('span', { class: 'hint' }, stateOf(finding))
    ]),
    el('span', { class: 'line' }, sentence(finding.reason)),
    narrowing(match)
  ]
  return disclosure(`finding ${mark.tone}`, summary, () => body(match, report))
}
