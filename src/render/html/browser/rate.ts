import { groupBy } from '../../../model/collections.ts'
import type { Rate, Trend } from '../../../model/history.ts'
import { count, list, percent } from '../../../model/phrases.ts'
import { rateText } from '../../rate.ts'
import { aside, el, type Child } from './dom.ts'

/** More marks than this would be thinner than a pixel on a phone. */
const MOST_MARKS = 100

/** Each has its own shape as well as its colour. */
const MARKS: Record<string, string> = { p: 'passed', f: 'flaked', x: 'failed', '-': 'unseen' }

/** One mark per run, oldest first. */
export function trendMarks(trend: Trend): HTMLElement {
  const runs = [...trend.slice(-MOST_MARKS)].map((letter, index) => ({ word: MARKS[letter] ?? '', place: index + 1 }))
  const said = [...groupBy(runs, ({ word }) => word)].map(([word, own]) =>
    word === 'failed' || word === 'flaked'
      ? `${word} in ${list(
          own.map(({ place }) => `run ${place}`),
          10
        )}`
      : `${word} in ${count(own.length, 'run')}`
  )
  const label = `The last ${count(runs.length, 'run')}, oldest first: ${said.join('; ')}`
  const marks = runs.map(({ word }) => el('span', { class: word }))
  return el('span', { class: 'trend', role: 'img', 'aria-label': label }, marks)
}

export const trendLegend = (): HTMLElement =>
  el(
    'p',
    { class: 'hint legend' },
    Object.values(MARKS).map(word =>
      el('span', {}, [el('span', { class: 'trend' }, el('span', { class: word })), word])
    )
  )

/** A rate as a dot within its interval, on a scale from 0 to 100%, and the same in words. */
export function rateBar(rate: Rate): Child[] {
  const { failures, executions, low, high } = rate
  const bar = el('span', { class: 'interval', 'aria-hidden': 'true' })
  for (const [name, share] of Object.entries({ rate: failures / executions, low, high }))
    bar.style.setProperty(`--${name}`, percent(share))
  return [executions > 0 && bar, aside(rateText(rate))]
}
