import type { History } from '../../../model/history.ts'
import { historyHeadline, historyScope } from '../../history-headline.ts'
import { jobNamerOfHistory } from '../../names.ts'
import { el, hint, sentence } from './dom.ts'
import { hostSections } from './history-hosts.ts'
import { breakagesSection, creepSection, flakesSection, quarantinesSection } from './history-tests.ts'
import { gapsSection, layout, notesSection } from './layout.ts'
import { distinctFlakes } from '../../history-tables.ts'
import { liftsSection, ticketsSection, weekSection } from './history-tickets.ts'

const header = (history: History): HTMLElement =>
  el('header', { class: 'calm' }, [
    el('h1', {}, historyHeadline(history)),
    hint([...sentence(historyScope(history)), ` Made ${history.date}.`])
  ])

export function historyView(history: History): HTMLElement {
  const jobName = jobNamerOfHistory(history)
  return layout(
    [header(history)],
    [
      weekSection(history),
      ticketsSection(history),
      liftsSection(history),
      flakesSection('Flakiest tests', distinctFlakes(history), jobName),
      breakagesSection(history.breakages, jobName),
      ...hostSections(history),
      creepSection(history.creeping, jobName),
      quarantinesSection(history.quarantines),
      gapsSection(history.gaps),
      notesSection(history.notes)
    ]
  )
}
