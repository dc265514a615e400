import type { Outcome, Sighting } from '../../../model/report.ts'
import { el, glyph, type Child } from './dom.ts'

/** The name of a colour in the style sheet, both as a class and as a variable. */
export type Tone = 'good' | 'bad' | 'warn' | 'calm' | 'hang' | 'muted'

/** Every colour comes with a symbol, for those who cannot tell the colours apart. */
export interface Mark {
  tone: Tone
  symbol: string
}

export const OUTCOME_MARKS: Record<Outcome, Mark> = {
  passed: { tone: 'good', symbol: '✓' },
  excused: { tone: 'calm', symbol: '○' },
  'rerun-needed': { tone: 'warn', symbol: '↻' },
  blocking: { tone: 'bad', symbol: '✕' }
}

export const RESULT_MARKS: Record<Sighting['result'] | 'hang', Mark> = {
  passed: OUTCOME_MARKS.passed,
  failed: OUTCOME_MARKS.blocking,
  retried: OUTCOME_MARKS['rerun-needed'],
  slow: { tone: 'warn', symbol: '◆' },
  hang: { tone: 'hang', symbol: '▲' },
  'not-run': { tone: 'muted', symbol: '–' },
  unread: { tone: 'muted', symbol: '?' }
}

export const badge = ({ tone, symbol }: Mark, label: Child): HTMLElement =>
  el('span', { class: `badge ${tone}` }, [glyph(symbol), label])
