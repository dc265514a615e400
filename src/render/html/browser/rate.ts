import { groupBy } from '../../../model/collections.ts'
import type { Rate, Trend } from '../../../model/history.ts'
import { count, list, percent } from '../../../text/phrases.ts'
import { rateText } from '../../rate.ts'
import { subline, el, type Child } from './dom.ts'

/** More marks than this would be thinner than a pixel on a phone. */
const MOST_MARKS = 100

/** The CSS class for each letter of a trend. The classes differ in shape as well as colour. */
const MARKS: Record<string, string> = { p: 'passed', f: 'flaked', x: 'failed', '-': 'unseen' }

/** One mark per run, oldest first, and a note if older runs are left out. */
export function trendMarks(trend: Trend): Child[] {
  const runs = [...trend.slice(-MOST_MARKS)].map((letter, index) => ({ result: MARKS[letter] ?? '', place: index + 1 }))
  const descriptions = [...groupBy(runs, ({ result }) => result)].map(([result, group]) =>
    result === 'failed' || result === 'flaked'
      ? `${result} in ${list(
          group.map(({ place }) => `run ${place}`),
          10
        )}`
      : `${result} in ${count(group.length, 'run')}`
  )
  const label = `The last ${count(runs.length, 'run')}, oldest first: ${descriptions.join('; ')}`
  const marks = runs.map(({ result }) => el('span', { class: result }))
  return [
    el('span', { class: 'trend', role: 'img', 'aria-label': label }, marks),
    trend.length > MOST_MARKS && subline(`the last ${MOST_MARKS} of ${count(trend.length, 'run')}`)
  ]
}

export const trendLegend = (): HTMLElement =>
  el(
    'p',
    { class: 'hint legend' },
    Object.values(MARKS).map(result =>
      el('span', {}, [el('span', { class: 'trend' }, el('span', { class: result })), result])
    )
  )

/** A rate as a dot within its interval, on a scale from 0 to 100%, and the same in words. */
export function rateBar(rate: Rate): Child[] {
  const { failures, executions, low, high } = rate
  const bar = el('span', { class: 'interval', 'aria-hidden': 'true' })
  for (const [name, share] of Object.entries({ rate: failures / executions, low, high }))
    bar.style.setProperty(`--${name}`, percent(share))
  return [executions > 0 && bar, subline(rateText(rate))]
}
