import { exactName, shorten } from '../../names.ts'
import type { Tone } from './marks.ts'

export const FONT = '12px system-ui, sans-serif'

/** A canvas cannot use the style sheet's variables, so it asks for their values. */
export const colour = (name: Tone | 'text' | 'line' | 'card'): string =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`)

/** Shortens a text to a width in pixels, and keeps what tells it from the `others`. */
export function fitText(context: CanvasRenderingContext2D, text: string, width: number, others: string[] = []): string {
  const [whole, rivals] = [exactName(text), others.map(exactName)]
  let shown = whole
  for (let chars = Math.min(whole.length, 300); chars > 4 && context.measureText(shown).width > width; chars -= 2)
    shown = shorten(whole, rivals, chars)
  return shown
}
