import type { ResultStyle } from './results.ts'
import type { TestRun } from './test-run.ts'

/** Gets the groups of the pattern, each empty if it did not match. It returns false for a line that is not the tool's. */
type Action = (first: string, second: string, third: string, fourth: string, fifth: string) => unknown

export interface LineRule {
  /** Anchored at the start of the line, with no flags and no backreference. */
  pattern: RegExp
  act: Action | undefined
  /** If given, it applies only between the start of a run and its summary, or only after the summary. */
  only?: 'in run' | 'after run'
}

/** A line of the tool. Without an action, the line is merely known to be the tool's. */
export const on = (pattern: RegExp, act?: Action): LineRule => ({ pattern, act })

/** A line that other programs print too, so that it is the tool's only while a run is under way. */
export const inRun = (pattern: RegExp, act?: Action): LineRule => ({ pattern, act, only: 'in run' })

/**
 * One of the tool's closing lines, such as its time or seed. After a failed run, any line not listed so is compared
 * with the base.
 */
export const afterRun = (pattern: RegExp, act?: Action): LineRule => ({ pattern, act, only: 'after run' })

/** What a test tool prints, as data for the shared reader. */
export interface Grammar extends ResultStyle {
  /** The lines that wake the reader. Other rules apply only during a run, and shortly after a line of the tool. */
  opens: RegExp
  /** The rules, in order. The first that takes a line wins. Whatever they must remember lives in this function. */
  rules(run: TestRun): LineRule[]
  /** What each of the tool's lines starts with. It speeds up rules that all begin with one long prefix. */
  lineStart?: RegExp
}

/** The number before one of the words, as in `2 failed`, summed over all of them. */
export const countBefore = (words: string, text: string): number =>
  [...text.matchAll(new RegExp(`\\b(\\d+) (?:${words})`, 'g'))].reduce((sum, [, digits]) => sum + Number(digits), 0)

/** The number after one of the words, as in `Failures: 2` or `failures=2`, summed over all of them. */
export const countAfter = (words: string, text: string): number =>
  [...text.matchAll(new RegExp(`(?:${words})[:=] *(\\d+)`, 'g'))].reduce((sum, [, digits]) => sum + Number(digits), 0)

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 }

/** Reads `12ms`, `1.5 s`, `1m 30s` and the like. Undefined for empty text. */
export function durationOf(text: string): number | undefined {
  if (text === '') return undefined
  const parts = [...text.replaceAll(',', '').matchAll(/([\d.]{1,20}) ?(ms|s|m|h)/g)]
  return parts.reduce((sum, [, amount, unit = '']) => sum + (Number(amount) || 0) * (UNIT_MS[unit] ?? 0), 0)
}
