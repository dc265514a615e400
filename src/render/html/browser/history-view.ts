import type { History } from '../../../model/history.ts'
import { count, number } from '../../../model/phrases.ts'
import { el, hint } from './dom.ts'
import { hostSections } from './history-hosts.ts'
import { breakagesSection, creepSection, flakesSection, quarantinesSection } from './history-tests.ts'
import { closingSections, layout } from './layout.ts'

function header({ repository, branch, date, runs, flakes }: History): HTMLElement {
  const total = (key: 'executions' | 'executionsRead'): number => runs.reduce((sum, run) => sum + run[key], 0)
  const since = runs[0] ? ` since ${runs[0].createdAt.slice(0, 10)}` : ''
  return el('header', { class: 'calm' }, [
    hint(`${repository} · ${branch} · made ${date}`),
    el('h1', {}, `${count(flakes.length, 'flaky test')} in ${count(runs.length, 'run')}${since}`),
    hint(`${number(total('executionsRead'))} of ${count(total('executions'), 'execution')} read`)
  ])
}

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
