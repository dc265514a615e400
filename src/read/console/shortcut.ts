import type { Stamp } from './stamps.ts'

/**
 * Gives the source of a pattern for whole lines, each begun by `start` and ended by `\n`. It never sees a line that is
 * too long, so it can use `+`, which is much faster than a bounded repeat.
 */
export type LinesPattern = (start: string) => string

/** Whole lines of a chunk that were taken without being cut out. They hold no colour, and end in `\n`. */
export interface SkippedLines {
  text: string
  count: number
  lastStamp: Stamp
  /** How many characters after each line's timestamp belong to the outer tool, and not to this output. */
  prefixLength: number
}

/**
 * A way to take the most common lines of a large log, such as a passing test's, straight from the chunk. It must have
 * the same effect as reading them one by one, which a property test checks.
 */
export interface Shortcut {
  /** A constant, so that it is compiled once. */
  pattern: LinesPattern
  /** What stands between each line's timestamp and its text. It must hold nothing that is special in a pattern. */
  prefix?: string
  /** Called for each match, if matches need work. It returns false to leave the match to be read line by line. */
  take?(match: RegExpExecArray): boolean | void
  /**
   * Called for each line that the pattern has matched, with its place in `text` after the timestamp and the prefix. With
   * a pattern that matches many lines at once, it is faster than `take`.
   */
  takeLine?(text: string, from: number, to: number): void
  /** Called once with all the lines that were taken in a row. */
  skipped?(lines: SkippedLines): void
}
