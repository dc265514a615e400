import { oneLine } from '../../../model/plain-text.ts'
import type { Tone } from './marks.ts'

export const FONT = '12px system-ui, sans-serif'

/** A canvas cannot use the style sheet's variables, so it asks for their values. */
export const colour = (name: Tone | 'text' | 'line' | 'card'): string =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`)

/** Drops the middle of a text that is too wide: jobs and hosts differ at their ends. */
export function fitText(context: CanvasRenderingContext2D, text: string, width: number): string {
  const whole = oneLine(text)
  let shown = whole
  for (let kept = Math.min(whole.length, 300); kept > 4 && context.measureText(shown).width > width; kept -= 2)
    shown = `${whole.slice(0, kept >> 2)}…${whole.slice((kept >> 2) - kept)}`
  return shown
}
