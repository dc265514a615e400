import type { History } from '../../../model/history.ts'
import { historyHeadline, historyScope } from '../../history-tables.ts'
import { el, hint, sentence } from './dom.ts'
import { hostSections } from './history-hosts.ts'
import { breakagesSection, creepSection, flakesSection, quarantinesSection } from './history-tests.ts'
import { closingSections, layout } from './layout.ts'

const header = (history: History): HTMLElement =>
  el('header', { class: 'calm' }, [
    hint(`History · made ${history.date}`),
    el('h1', {}, historyHeadline(history)),
    hint(sentence(historyScope(history)))
  ])

export const historyView = (history: History): HTMLElement =>
  layout(header(history), [
    flakesSection('Flakiest tests', history.flakes),
    flakesSection('Flakiest families', history.families),
    breakagesSection(history.breakages),
    ...hostSections(history),
    creepSection(history.creeping),
    quarantinesSection(history.quarantines),
    ...closingSections(history.gaps, history.notes)
  ])
