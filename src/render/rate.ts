import type { Rate } from '../model/history.ts'
import { number, percent } from '../text/phrases.ts'

/** Rare flakes need more digits than a tenth of a percent. */
const share = (value: number): string =>
  value > 0 && value < 0.01 ? `${Number((value * 100).toPrecision(2))}%` : percent(value)

/** `4 of 61 (2.6 to 15.7%)`: the count, what it rests on, and its interval. */
export const rateText = ({ failures, executions, low, high }: Rate): string =>
  executions === 0
    ? 'not seen'
    : `${number(failures)} of ${number(executions)} (${share(low).slice(0, -1)} to ${share(high)})`
