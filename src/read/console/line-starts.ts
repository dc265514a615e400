import { branchesOf, canStartWith, type Branch } from './pattern-parts.ts'

/** Sorting the patterns by first character takes some milliseconds, so it is done only after this many lines. */
const SORT_AFTER_LINES = 30_000
const ASCII = 128

/** The code of the first character after any indentation. A blank line counts as one that is not ASCII. */
export function firstLetterOf(line: string): number {
  for (let at = 0; at < line.length; at++) {
    const code = line.charCodeAt(at)
    if (code !== 32) return code
  }
  return ASCII
}

/**
 * Tests whether any of many patterns matches at a line's start. A line is tried only against the alternatives that can
 * begin with its first character, so that further patterns hardly slow it.
 */
export class LineStarts {
  private joined: RegExp | undefined
  /** Null for a character with which no alternative begins. */
  private readonly byLetter: (RegExp | null | undefined)[] = Array.from({ length: ASCII })
  private branches: Branch[] | undefined

  constructor(
    private readonly patterns: readonly Pick<RegExp, 'source'>[],
    private linesUntilSorted = SORT_AFTER_LINES,
    private readonly flags = ''
  ) {}

  /** All the patterns as one. A run that reads no log never builds it. */
  get pattern(): RegExp {
    return (this.joined ??= new RegExp(`^(?:${this.patterns.map(({ source }) => source).join('|')})`, this.flags))
  }

  test(line: string): boolean {
    if (this.linesUntilSorted > 0) return (this.linesUntilSorted--, this.pattern.test(line))
    return this.testSorted(line, firstLetterOf(line))
  }

  /** `code` is the line's `firstLetterOf`. */
  testSorted(line: string, code: number): boolean {
    if (code >= ASCII) return this.pattern.test(line)
    if (this.byLetter[code] === undefined) this.byLetter[code] = this.patternFor(String.fromCharCode(code))
    return this.byLetter[code]?.test(line) ?? false
  }

  private patternFor(letter: string): RegExp | null {
    const { source, flags, ignoreCase } = this.pattern
    this.branches ??= branchesOf(source)
    const letters = ignoreCase ? letter.toLowerCase() + letter.toUpperCase() : letter
    const possible = this.branches.filter(branch => canStartWith(branch, letters))
    return possible.length > 0 ? new RegExp(`^(?:${possible.map(branch => branch.source).join('|')})`, flags) : null
  }
}
